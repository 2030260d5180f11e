pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil libswscale libswresample)
pkg_check_modules(Exiv2 REQUIRED IMPORTED_TARGET exiv2)

seamline_library(media
  SOURCES
    ffmpeg.cpp frame_format.cpp numbered_files.cpp
    gyro/formats.cpp gyro/gyro_reader.cpp
    live/capture_connection.cpp live/capture_kernel.cpp live/capture_node.cpp live/connection.cpp
    live/live_source.cpp live/parcel_decoder.cpp live/parcel_file.cpp live/parcel_sound.cpp
    live/pipe_connection.cpp live/srt.cpp live/stream_connection.cpp live/stream_plan.cpp
    live/track_changes.cpp
    outlet/live_encoder.cpp outlet/muxer.cpp outlet/outlet.cpp outlet/outlet_status.cpp
    parts/join.cpp parts/part_file.cpp parts/part_tag.cpp
    read/complaints.cpp read/decoder.cpp read/delivery.cpp read/find_sources.cpp read/input_file.cpp
    read/lost_start.cpp read/nvdec.cpp read/picture_cache.cpp read/pictures.cpp read/raw_pictures.cpp
    read/slices.cpp read/sound_reader.cpp read/source_reader.cpp read/still_pictures.cpp read/track_timing.cpp
    read/video_file.cpp read/video_pictures.cpp
    tags/boxes.cpp tags/insta_trailer.cpp tags/lens_facts.cpp tags/recording_time.cpp tags/sphere_span.cpp
    tags/sphere_tags.cpp
    write/depth_writers.cpp write/encoder.cpp write/file_series.cpp write/movie_file.cpp write/output_format.cpp
    write/raw_writer.cpp write/sound_encoder.cpp write/still_writer.cpp write/video_writer.cpp
    write/writer.cpp
  PUBLIC seamline_device
  PRIVATE PkgConfig::FFmpeg PkgConfig::Exiv2 ${CMAKE_DL_LIBS})

if(SEAMLINE_WITH_CUDA)
  target_link_libraries(seamline_media PRIVATE CUDA::toolkit)
endif()
