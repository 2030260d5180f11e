pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil libswscale libswresample)
pkg_check_modules(Exiv2 REQUIRED IMPORTED_TARGET exiv2)

seamline_library(media
  SOURCES
    ffmpeg.cpp depth_writers.cpp file_series.cpp frame_format.cpp numbered_files.cpp boxes.cpp slices.cpp complaints.cpp
    input_file.cpp lost_start.cpp decoder.cpp nvdec.cpp track_timing.cpp video_file.cpp
    picture_cache.cpp pictures.cpp video_pictures.cpp still_pictures.cpp raw_pictures.cpp
    live/capture_connection.cpp live/capture_kernel.cpp live/capture_node.cpp live/connection.cpp live/live_source.cpp
    live/parcel_decoder.cpp live/parcel_file.cpp live/parcel_sound.cpp live/pipe_connection.cpp
    live/stream_connection.cpp live/stream_plan.cpp live/track_changes.cpp
    delivery.cpp source_reader.cpp sound_reader.cpp find_sources.cpp sphere_span.cpp lens_facts.cpp recording_time.cpp
    insta_trailer.cpp gyro/formats.cpp gyro/gyro_reader.cpp
    output_format.cpp encoder.cpp sphere_tags.cpp sound_encoder.cpp
    writer.cpp video_writer.cpp still_writer.cpp raw_writer.cpp
    outlet/live_encoder.cpp outlet/muxer.cpp outlet/outlet.cpp outlet/outlet_status.cpp
  PUBLIC seamline_device
  PRIVATE PkgConfig::FFmpeg PkgConfig::Exiv2)

if(SEAMLINE_WITH_CUDA)
  target_link_libraries(seamline_media PRIVATE CUDA::toolkit ${CMAKE_DL_LIBS})
endif()
