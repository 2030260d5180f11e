// Files that are damaged, or not what they seem.
#include <netinet/in.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <QScopeGuard>
#include <random>

#include "compute/media/read/sound_reader.h"
#include "tests/media/media_folder.h"

using namespace seamline;
using namespace seamline::test;

namespace {

bool has_news(int descriptor) {
  pollfd question{descriptor, POLLIN, 0};
  return poll(&question, 1, 0) > 0;
}

/// Where the packet of a frame starts, and its length.
std::pair<int, int> packet_of(const MediaFolder& here, const std::string& name, int frame) {
  const QStringList values = here.probe(name, "packet=pts,size,pos:packet_side_data=");
  std::map<int, std::pair<int, int>> packets;
  for (int i = 0; i + 2 < values.size(); i += 3) {
    packets[values[i].toInt()] = {values[i + 2].toInt(), values[i + 1].toInt()};
  }
  return std::next(packets.begin(), frame)->second;
}

}  // namespace

class BadMediaTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { REQUIRE_PROGRAM("ffmpeg"); }

  void what_is_no_footage_is_refused_with_its_cause() {
    const MediaFolder here;
    VERIFY_REFUSED("none.mp4: it does not exist", probe(here.source("none.mp4")));
    VERIFY_REFUSED("it is empty", probe({.files = {here.write("a.mp4", "")}}));
    VERIFY_REFUSED("it is a folder", probe({.files = {here.path()}}));
    QCOMPARE(mkfifo((here / "pipe.mp4").c_str(), 0600), 0);
    VERIFY_REFUSED("a pipe", probe(here.source("pipe.mp4")));
    for (const char* name : {"a.mp4", "a.png", "a.jpg", "a.txt", "a.mkv", "a.y4m"}) {
      VERIFY_REFUSED("it is not a", probe({.files = {here.write(name, "<html>Not found</html>\n")}}));
    }
    VERIFY_REFUSED("sound but no pictures", probe(here.make("-f lavfi -i sine=d=0.1", "a.wav")));
    VERIFY_REFUSED("40000x2", probe({.files = {here.write("a.y4m", "YUV4MPEG2 W40000 H2 F30:1\nFRAME\n")}}));

    // The entry for the strips' offsets, renumbered as that for tiles.
    here.make(kClip + "-frames:v 1", "a.tif");
    std::string tiff = contents_of(here / "a.tif");
    tiff[tiff.rfind("\x11\x01\x04")] = '\x44';
    VERIFY_REFUSED("tiled TIFF", probe({.files = {here.write("a.tif", tiff)}}));
    // The entry for the compression, with JPEG's number.
    here.make(kClip + "-frames:v 1 -pix_fmt rgb24 -compression_algo raw", "b.tif");
    tiff = contents_of(here / "b.tif");
    tiff[tiff.rfind("\x03\x01\x03") + 8] = 7;
    VERIFY_REFUSED("JPEG-compressed TIFF", probe({.files = {here.write("b.tif", tiff)}}));

    here.make(kClip + "-frames:v 1 -c:v prores", "a.mov");
    std::string file = contents_of(here / "a.mov");
    VERIFY_REFUSED("codec",
                   probe({.files = {here.write("a.mov", file.replace(file.rfind("apcn"), 4, "what"))}}));
  }

  void half_a_file_is_called_truncated() {
    const MediaFolder here;
    const std::pair<const char*, const char*> files[] = {{"a.mp4", ""},
                                                         {"b.mp4", "-movflags faststart"},
                                                         {"a.mkv", ""},
                                                         {"a.avi", ""},
                                                         {"a.y4m", "-frames:v 3"},
                                                         {"a.jpg", "-frames:v 1"},
                                                         {"a.png", "-frames:v 1"},
                                                         {"a.tif", "-frames:v 1"}};
    for (const auto& [name, options] : files) {
      const Source source = here.make(kClip + options, name);
      resize_file(here / name, file_size(here / name) / 2);
      VERIFY_REFUSED("truncated", probe(source));
    }
  }

  void a_playlist_opens_no_other_file_and_no_address() {
    const MediaFolder here;
    here.make(kClip + "-frames:v 2", "private.ts");
    const int watch = inotify_init();
    const int server = socket(AF_INET, SOCK_STREAM, 0);
    const QScopeGuard closer([&] {
      close(watch);
      close(server);
    });
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    QVERIFY(bind(server, generic, length) == 0 && listen(server, 8) == 0 &&
            getsockname(server, generic, &length) == 0);
    QVERIFY(inotify_add_watch(watch, (here / "private.ts").c_str(), IN_OPEN) >= 0);

    const std::string url = fmt::format("http://127.0.0.1:{}/a.ts", ntohs(address.sin_port));
    for (const std::string& target : {std::string("private.ts"), (here / "private.ts").string(), url}) {
      for (const std::string& list :
           {"ffconcat version 1.0\nfile " + target + '\n',
            "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + target + "\n#EXT-X-ENDLIST\n",
            "<MPD profiles=\"urn:mpeg:dash:profile:isoff-on-demand:2011\"><BaseURL>" + target +
                "</BaseURL></MPD>"}) {
        for (const char* name : {"a.mp4", "a.m3u8", "a.png"}) {
          VERIFY_REFUSED("playlist", probe({.files = {here.write(name, list)}}));
          VERIFY_REFUSED("playlist", SoundReader(here.source(name)));
        }
      }
      for (const std::string protocol : {"concat:", "file:", "cache:"}) {
        VERIFY_REFUSED("does not exist", probe({.files = {protocol + target}}));
      }
    }
    VERIFY_REFUSED("does not exist", probe({.files = {url}}));
    QVERIFY(!has_news(watch));
    QVERIFY(!has_news(server));
    QCOMPARE(probe(here.source("private.ts")).frame_count(), 2);
    QVERIFY(has_news(watch));
  }

  void damage_is_reported_with_its_time_and_the_rest_is_whole_data() { add_device_rows(); }
  void damage_is_reported_with_its_time_and_the_rest_is_whole() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    const std::pair<const char*, QString> files[] = {{"h264.mp4", "-g 10 -bf 0"},
                                                     {"h264.mkv", "-g 10 -bf 0 -cluster_size_limit 1"},
                                                     {"hevc.mp4", kHevc + ":keyint=10:bframes=0:open-gop=0"},
                                                     {"prores.mov", "-c:v prores"},
                                                     {"ffv1.mkv", "-c:v ffv1 -level 3 -g 1"}};
    for (const auto& [name, encoding] : files) {
      const Source source = here.make(kClip + encoding, name);
      const std::string whole = contents_of(here / name);
      const QByteArray truth = here.frames(name, probe(source).stored_pixels);
      const qsizetype bytes = truth.size() / 40;
      const auto [start, size] = packet_of(here, name, 15);
      for (const auto& [from, count] : {std::pair(start, size), {start + size / 2, size / 4}}) {
        here.write(name, std::string(whole).replace(from, count, count, '\0'));
        std::vector<std::string> notes;
        SourceReader reader(device, source, {.on_note = [&](auto& note) { notes.push_back(note); }});
        const QByteArray frames = read_all(device, reader);
        QCOMPARE(frames.size(), truth.size());
        QVERIFY2(frames.first(15 * bytes) == truth.first(15 * bytes), name);
        QVERIFY2(frames.sliced(20 * bytes) == truth.sliced(20 * bytes), name);
        QVERIFY2(notes.size() == 1, fmt::format("{}: {} notes", name, notes.size()).c_str());
        QVERIFY2(notes[0].find(fmt::format("{} is damaged at 0.500 s (frame 15)", name)) != std::string::npos,
                 notes[0].c_str());
      }
    }
  }

  void a_damaged_first_keyframe_does_not_move_the_clock_data() { add_device_rows(); }
  void a_damaged_first_keyframe_does_not_move_the_clock() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    const QString sound = "-f lavfi -i sine=d=1.3 ";
    const std::pair<std::string, QString> files[] = {{"a.mp4", ""},
                                                     {"a.mkv", ""},
                                                     {"late.mkv", sound + "-output_ts_offset 5"},
                                                     {"unclosed.mkv", "-live 1"},
                                                     {"mpeg2.ts", ""},
                                                     {"h264.ts", sound + "-c:v libx264"},
                                                     {"h264.m2ts", "-c:v libx264"},
                                                     {"hevc.ts", kHevc + ":keyint=10:open-gop=0"}};
    for (const auto& [name, encoding] : files) {
      const Source source = here.make(kClip + encoding + " -g 10", name);
      const std::string whole = contents_of(here / name);
      const QByteArray truth = here.frames(name, "yuv420p");
      const auto [start, size] = packet_of(here, name, 0);
      // All of it, all but its header, its header alone, and the pictures after it too.
      const int most = packet_of(here, name, 8).first - start;
      for (const auto& [skip, count] : {std::pair(0, size), {40, size - 40}, {0, 200}, {0, most}}) {
        here.write(name, std::string(whole).replace(start + skip, count, count, '\0'));
        std::string notes = fmt::format("{} without {} bytes from {}: ", name, count, skip);
        SourceReader reader(device, source, {.on_note = [&](auto& note) { notes += note; }});
        const QByteArray frames = read_all(device, reader);
        QVERIFY2(frames.size() == truth.size(), notes.c_str());
        QVERIFY2(frames.last(truth.size() * 3 / 4) == truth.last(truth.size() * 3 / 4), notes.c_str());
        QVERIFY2(notes.find("damaged at 0.000 s") != std::string::npos, notes.c_str());
      }
    }
  }

  void joined_streams_are_refused_and_the_remedy_works() {
    const MediaFolder here;
    const auto part = [&](const QString& options, const std::string& name = "part.ts") {
      here.make(kClip + options, name);
      return contents_of(here / name);
    };
    const std::string whole = part("-c:v libx264");
    const std::string brief = part("-c:v libx264 -frames:v 8");
    const std::string large = part("-s 1024x1024 -vf noise=alls=60:allf=t -q:v 2");
    QCOMPARE_GT(large.size(), 8U << 20U);
    const std::string programme = part("", "part.mpg");
    for (const std::string& joined :
         {whole + brief, brief + whole, large + large, large + part("-frames:v 8"), programme + programme,
          part("-c:v libx264 -output_ts_offset 600") + whole, whole + part("-mpegts_start_pid 999"),
          whole + whole}) {
      VERIFY_REFUSED("joined end to end", probe({.files = {here.write("joined.ts", joined)}}));
    }
    QCOMPARE(probe(here.make("-i joined.ts -c copy", "joined.mkv")).frame_count(), 80);

    // One recording in pieces, a clock that wraps round, and two tracks side by side.
    const std::string next = part("-c:v libx264 -output_ts_offset 1.4");
    QCOMPARE(probe({.files = {here.write("a.ts", whole + next)}}).frame_count(), 80);
    for (const std::string& single : {large, part("-output_ts_offset 95441.7"), part("-map 0 -map 0")}) {
      QCOMPARE(probe({.files = {here.write("a.ts", single)}}).frame_count(), 40);
    }
  }

  void scrambled_files_give_pictures_or_an_error() {
    const MediaFolder here;
    constexpr int kRounds = 40;
    std::mt19937 random(5);
    int read = 0;
    for (const char* name : {"a.mp4", "a.mkv", "a.ts", "a.avi"}) {
      const Source source = here.make(kClip + "-f lavfi -i sine=d=1 -s 32x32 -g 8", name);
      const std::string whole = contents_of(here / name);
      for (int round = 0; round < kRounds; ++round) {
        std::string bytes = whole;
        for (int i = 0; i < 30; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
        here.write(name, bytes);
        try {
          SourceReader reader(cpu(), source, {.history_bytes = random() % 2});
          for (int i = 0; i < 8; ++i) {
            const Rational time(static_cast<int>(random() % 45), 30);
            QCOMPARE(reader.read(time).image.size(), reader.info().format.size);
          }
          ++read;
          std::vector<float> samples(48000);
          SoundReader(source, 48000, 1).read(samples);
        } catch (const Error& error) {
          QVERIFY2(QString(error.what()).contains(name), error.what());
        }
      }
    }
    QCOMPARE_GT(read, 2 * kRounds);
  }
};

QTEST_GUILESS_MAIN(BadMediaTest)
#include "bad_media_test.moc"
