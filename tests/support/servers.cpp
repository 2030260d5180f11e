#include "tests/support/servers.h"

#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <QFile>
#include <QStandardPaths>
#include <QUrl>
#include <csignal>
#include <list>
#include <random>
#include <thread>

#include "compute/core/descriptor.h"
#include "compute/core/error.h"

namespace seamline::test {
namespace {

bool can_bind(int port, int type) {
  const Descriptor probe(socket(AF_INET, type | SOCK_CLOEXEC, 0));
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  return bind(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

/// Keeps a port from every other suite until this one ends, even while nothing is bound to it. The claim is a
/// name in the abstract namespace, which the kernel frees with the process.
bool claim(int port) {
  static std::list<Descriptor> claims;
  sockaddr_un address{AF_UNIX};
  fmt::format_to(&address.sun_path[1], "seamline-test-port-{}", port);
  const Descriptor& holder = claims.emplace_back(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  return bind(holder.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

QStringList sender_arguments(const QString& address, const QStringList& input) {
  QStringList output{"-f", "mpegts", "-flush_packets", "1", "-muxdelay", "0.1"};
  if (address.startsWith("rtsp")) output = {"-f", "rtsp", "-rtsp_transport", "tcp", "-muxdelay", "0"};
  if (address.startsWith("rtmp")) output = {"-f", "flv"};
  if (address.startsWith("http"))
    output << "-listen"
           << "1";
  if (address.startsWith("udp"))
    output << "-localaddr"
           << "127.0.0.1";
  return QStringList{"-nostdin", "-v", "error", "-re"} + input + output + QStringList{address};
}

}  // namespace

int free_port() {
  // Below the ports that the kernel hands out.
  static std::mt19937 random{std::random_device()()};
  // A proxy of the user's has no business with these servers.
  [[maybe_unused]] static const bool kDirect = qputenv("no_proxy", "*");
  while (true) {
    const int port = 2 * std::uniform_int_distribution(6000, 16000)(random);
    if (claim(port) && can_bind(port, SOCK_STREAM) && can_bind(port, SOCK_DGRAM) &&
        can_bind(port + 1, SOCK_STREAM) && can_bind(port + 1, SOCK_DGRAM))
      return port;
  }
}

bool eventually(const std::function<bool()>& condition, double seconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

Background::Background(QString program, QStringList arguments)
    : program_(std::move(program)), arguments_(std::move(arguments)) {
  process_.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
  process_.setWorkingDirectory(folder_.path());
  process_.setProcessChannelMode(QProcess::MergedChannels);
  process_.setStandardOutputFile(folder_.filePath("log"));
  restart();
}

Background::~Background() {
  kill();
}

void Background::kill() {
  if (process_.state() == QProcess::NotRunning) return;
  process_.kill();
  process_.waitForFinished(-1);
}

void Background::restart() {
  kill();
  process_.start(program_, arguments_);
  if (!process_.waitForStarted(-1)) throw Error("{} does not start", program_.toStdString());
}

void Background::stall() {
  if (running()) ::kill(static_cast<pid_t>(process_.processId()), SIGSTOP);
}

void Background::resume() {
  if (running()) ::kill(static_cast<pid_t>(process_.processId()), SIGCONT);
}

bool Background::running() {
  return process_.state() != QProcess::NotRunning && !process_.waitForFinished(0);
}

QByteArray Background::log() const {
  QFile file(folder_.filePath("log"));
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Sender::Sender(const QString& address, const QStringList& input)
    : Background("ffmpeg", sender_arguments(address, input)) {}

QStringList test_camera(const QString& size, int rate, bool sound) {
  const QString graph =
      QString("testsrc2=s=%1:r=%2[out0]").arg(size).arg(rate) + (sound ? ";sine=440:r=48000[out1]" : "");
  return QStringList{"-f", "lavfi", "-i", graph, "-g", QString::number(rate / 2)} +
         QString(
             "-c:v libx264 -preset ultrafast -tune zerolatency -threads 1 -c:a aac -aac_coder fast -b:a 48k")
             .split(' ');
}

QStringList looped(const QString& file) {
  return {"-stream_loop", "-1", "-i", file, "-c", "copy"};
}

QString mediamtx_program() {
  const QString named = qEnvironmentVariable("SEAMLINE_MEDIAMTX");
  return QStandardPaths::findExecutable(named.isEmpty() ? "mediamtx" : named);
}

MediaServer::MediaServer(QString password, bool tls) : password_(std::move(password)) {
  QString settings = QString(R"(logLevel: info
readTimeout: 60s
writeTimeout: 60s
hls: false
webrtc: false
rtspTransports: [tcp, udp]
rtspAddress: 127.0.0.1:%1
rtpAddress: 127.0.0.1:%2
rtcpAddress: 127.0.0.1:%3
rtmpAddress: 127.0.0.1:%4
srtAddress: 127.0.0.1:%5
paths: {all_others: {}}
)")
                         .arg(rtsp_port_)
                         .arg(rtp_port_)
                         .arg(rtp_port_ + 1)
                         .arg(rtmp_port_)
                         .arg(srt_port_);
  if (!password_.isEmpty()) {
    settings += QString(
                    "authInternalUsers: [{user: user, pass: '%1', permissions: [{action: publish}, {action: "
                    "read}]}]\n")
                    .arg(password_);
  }
  if (tls) {
    const QString key = folder_.filePath("key.pem");
    make_certificate(certificate(), key);
    settings +=
        QString(
            "rtmpEncryption: optional\nrtmpsAddress: 127.0.0.1:%1\nrtmpServerCert: %2\nrtmpServerKey: %3\n")
            .arg(QString::number(rtmp_port_ + 1), certificate(), key);
  }
  QFile file(folder_.filePath("server.yml"));
  if (!file.open(QIODevice::WriteOnly) || file.write(settings.toUtf8()) < 0)
    throw Error("the settings cannot be written");
  file.close();
  process_ = std::make_unique<Background>(mediamtx_program(), QStringList{file.fileName()});
  wait_until_listening();
}

void make_certificate(const QString& certificate, const QString& key) {
  const QStringList call = QString(
                               "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
                               "-subj /CN=127.0.0.1 -addext "
                               "subjectAltName=IP:127.0.0.1")
                               .split(' ');
  const Outcome made = run("openssl", call + QStringList{"-out", certificate, "-keyout", key});
  if (made.status != 0) throw Error("openssl: {}", made.err.toStdString());
}

void MediaServer::wait_until_listening() {
  // That is the last to open.
  const auto listens = [&] { return process_->log().contains("[SRT] listener opened"); };
  if (!eventually([&] { return listens() || !process_->running(); }) || !listens())
    throw Error("MediaMTX does not start: {}", process_->log().toStdString());
}

void MediaServer::restart() {
  process_->restart();
  wait_until_listening();
}

QString MediaServer::rtsp(const QString& name) const {
  const QString login = password_.isEmpty() ? "" : "user:" + QUrl::toPercentEncoding(password_) + "@";
  return "rtsp://" + login + "127.0.0.1:" + QString::number(rtsp_port_) + "/" + name;
}

QString MediaServer::rtmp(const QString& name) const {
  return "rtmp://127.0.0.1:" + QString::number(rtmp_port_) + "/" + name +
         (password_.isEmpty() ? "" : "?user=user&pass=" + password_);
}

QString MediaServer::rtmps(const QString& name) const {
  return rtmp(name).replace("rtmp://127.0.0.1:" + QString::number(rtmp_port_),
                            "rtmps://127.0.0.1:" + QString::number(rtmp_port_ + 1));
}

QString MediaServer::srt_read(const QString& name) const {
  return "srt://127.0.0.1:" + QString::number(srt_port_) + "?streamid=read:" + name +
         (password_.isEmpty() ? "" : ":user:" + password_);
}

QString MediaServer::srt_publish(const QString& name) const {
  return srt_read(name).replace("?streamid=read:", "?pkt_size=1316&streamid=publish:");
}

bool MediaServer::has_published(const QString& name) const {
  const QString log = QString::fromUtf8(process_->log());
  return log.contains("is publishing to path '" + name + "'") ||
         log.contains("[path " + name + "] stream is available");
}

}  // namespace seamline::test
