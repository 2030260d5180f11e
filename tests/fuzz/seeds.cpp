#include "tests/fuzz/seeds.h"

#include <fmt/format.h>

#include <QProcess>
#include <QTemporaryDir>

#include "compute/core/error.h"
#include "compute/project/file_bytes.h"
#include "compute/project/png.h"
#include "tests/project/samples.h"

namespace seamline::fuzz {

std::filesystem::path scratch_path(const std::filesystem::path& name) {
  static const QTemporaryDir folder;
  return std::filesystem::canonical(folder.path().toStdString()) / name;
}

namespace seeds {
namespace {

using namespace test::samples;

std::string from_hex(const char* digits) {
  return QByteArray::fromHex(digits).toStdString();
}

std::string filmed(const char* name, const QString& options) {
  const std::filesystem::path file = scratch_path(name);
  QStringList arguments =
      QProcess::splitCommand("-y -v error -f lavfi -i testsrc2=s=32x32:r=30:d=0.2 " + options);
  if (QProcess::execute("ffmpeg", arguments << QString::fromStdString(file)) != 0)
    throw Error("ffmpeg could not make {}", name);
  return file_bytes(file);
}

const QString kH264 = "-c:v libx264 -preset superfast -g 3 -bsf:v filter_units=remove_types=6";

std::string trailer(const std::string& records) {
  const auto length = static_cast<char>(records.size() + 72);
  return records + std::string(32, '\0') + length + from_hex("000000 03000000") +
         "8db42d694ccc418790edff439fe026bf";
}

}  // namespace

Seeds projects() {
  return {
      file_bytes(SAMPLE_PROJECT),
      R"({"format": 1, "sources": [{"files": ["a.mp4"], "offset_seconds": "1/25"}], "output": {"size": {"width": 8,
          "height": 4}}, "cameras": [{"source": 0, "size": {"width": 8, "height": 4}, "lens": {"model": "mei",
          "focal_pixels": 3}, "orientation": {"yaw_degrees": {"keys": [["0", 0, "smooth"], ["5/2", 90, "hold"]]}}}]})"};
}

Seeds masks() {
  return {from_base64(kMask), png_of(Raster({3, 2}, std::array<std::uint8_t, 6>{0, 9, 255, 255, 9, 0}))};
}

Seeds hugin() {
  return {kHugin};
}

Seeds ptgui() {
  return {kPtguiText, kPtguiJson};
}

Seeds videostitch() {
  return {kVideoStitch, kPreset};
}

Seeds json_calibrations() {
  return {kBasalt, kGyroflow};
}

Seeds yaml_calibrations() {
  return {kKalibr, kOpenCv, kBoofCv};
}

Seeds pair_calibrations() {
  std::string xml = "<?xml version=\"1.0\"?>\n<opencv_storage><!-- a pair -->\n<unit>\"mm\"</unit>";
  for (const char side : {'1', '2'}) {
    xml += fmt::format(
        "<M{0} type_id=\"opencv-matrix\"><rows>3</rows><data>500. 0 320 0 500 240 0 0 1</data></M{0}>\n"
        "<D{0}><data>-0.1 0.01 0 0 0</data></D{0}>\n",
        side);
  }
  return {xml + "<R><data>1 0 0 0 1 0 0 0 1</data></R><T><data>-60 0 1</data></T></opencv_storage>",
          "cam0=[400 0 150; 0 400 60; 0 0 1]\ncam1=[400 0 155; 0 400 60; 0 0 1]\ndoffs=5\nbaseline=100\n"
          "width=320\nheight=128\n",
          "K1: [200, 0, 79, 0, 200, 31, 0, 0, 1]\nK2: [200, 0, 79, 0, 200, 31, 0, 0, 1]\nD1: [0.1, 0, 0, 0]\n"
          "D2: [0.1, 0, 0, 0]\nR: [0, 0.1, 0]\nT: [-0.1, 0, 0]\n"};
}

Seeds cubes() {
  const std::string cube = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
  return {
      "TITLE \"a\" # b\r\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 2\nLUT_OUT_VIDEO_RANGE\n" + cube,
      "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\n0 0 0\n1 1 1\n" + cube};
}

Seeds containers() {
  return {filmed("a.mp4", kH264), filmed("a.mkv", kH264), filmed("a.ts", kH264)};
}

Seeds boxes() {
  Seeds files = containers();
  files.back() = filmed("a.tif", "-frames:v 1 -s 2x2");
  files.push_back(from_hex("52494646 04000000 41564920"));
  return files;
}

Seeds trailers() {
  const std::string lenses = "2_970_990_1000_0_0_-179.5_960_3020_1010_0.5_0_1_4000_2000";
  // A first frame's time, raw readings and their ranges; then one reading.
  const std::string camera = from_hex("c001808001 f00301 8a0405082010d00f 2a39") + lenses;
  const std::string motion = from_hex("0050000000000000 008000800090 108020803080");
  const std::string records = motion + from_hex("0003 14000000") + camera + from_hex("0101 4b000000");
  return {trailer(records), trailer(records + from_hex("01 01 4b000000 1a000000  0000 0a000000"))};
}

Seeds gyro_packets() {
  return {"DEVC" + from_hex("0004000d") + "STRM" + from_hex("0004000b") + "SCAL" +
              from_hex("73020001 0eab0000") + "GYRO" +
              from_hex("73060004 000100020003 000400050006 fff100020003 000100020003"),
          from_hex("0000 0200 0000803f 00000040 00004040")};
}

Seeds slices() {
  return {from_hex("00000004 65888400 00000003 419a00"),
          from_hex("000001 6588 0000000000000000 07 000001 419a")};
}

Seeds addresses() {
  return {"rtsp://admin:p@ss/1@cam.invalid:554/main?channel=1&token=abcd", "rtmps://host.invalid/live/KEY12",
          "srt://[::1]:9000?passphrase=0123456789&latency=200000", "http://cam.invalid/user=a&password=1234"};
}

Seeds secrets() {
  return {"\n01 rtsp://admin:1234@cam.invalid/main\n02 rtmp://host.invalid/live/KEY1"};
}

Seeds numbered_names() {
  return {"cam0/%04d.png", "100%%-%d.jpg"};
}

Seeds values() {
  return {"3840x1920", "30000/1001", "29.97", "50M", "10:20", "1.9,1,1.3", "-0.04", "nv12", "01:02:03:04"};
}

}  // namespace seeds
}  // namespace seamline::fuzz
