#include "tests/farm/cluster.h"

#include <net/if.h>
#include <netinet/in.h>
#include <pwd.h>
#include <sched.h>
#include <sys/ioctl.h>

#include <QFile>
#include <QRandomGenerator>
#include <QStandardPaths>
#include <cstring>
#include <fstream>

#include "compute/core/descriptor.h"
#include "compute/core/error.h"

namespace seamline::test {
namespace {

QString server(const QString& name) {
  return QStandardPaths::findExecutable(name, {"/usr/sbin", "/usr/local/sbin", "/usr/bin"});
}

void write(const QString& path, const QByteArray& bytes) {
  QFile file(path);
  if (!file.open(QIODevice::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) ||
      file.write(bytes) != bytes.size()) {
    throw Error("cannot write {}", path.toStdString());
  }
}

constexpr const char* kSettings = R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=%2
SlurmdUser=%2
AuthInfo=socket=%1/munge
StateSaveLocation=%1/state
SlurmdSpoolDir=%1/spool
SlurmctldPidFile=%1/slurmctld.pid
SlurmdPidFile=%1/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
MessageTimeout=100
BatchStartTimeout=100
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=%3
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=open Nodes=ALL Default=YES
PartitionName=shut Nodes=ALL State=DOWN
)";

}  // namespace

bool leave_the_network() {
  const uid_t user = getuid();
  const gid_t group = getgid();
  if (unshare(CLONE_NEWNET | CLONE_NEWUTS) != 0) {
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWUTS) != 0) return false;
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/uid_map") << fmt::format("{0} {0} 1", user);
    std::ofstream("/proc/self/gid_map") << fmt::format("{0} {0} 1", group);
    // As root, Slurm sets a job's groups, which such a namespace forbids.
    if (user == 0 || getuid() != user) return false;
  }
  const Descriptor network(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq loopback{.ifr_ifrn = {"lo"}};
  loopback.ifr_flags = IFF_UP;
  // Without an address other than 127.0.0.1, getaddrinfo() tells Slurm that there is no IPv4.
  ifreq second{.ifr_ifrn = {"lo:1"}};
  const sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK + 1)}};
  std::memcpy(&second.ifr_addr, &address, sizeof address);
  constexpr std::string_view kHost = "localhost";
  return ioctl(network.get(), SIOCSIFFLAGS, &loopback) == 0 &&
         ioctl(network.get(), SIOCSIFADDR, &second) == 0 && sethostname(kHost.data(), kHost.size()) == 0;
}

bool Cluster::is_installed() {
  return has_program("sbatch") && !server("munged").isEmpty() && !server("slurmctld").isEmpty() &&
         !server("slurmd").isEmpty();
}

Cluster::Cluster() {
  // None of the user's own settings may lead to another cluster.
  for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
    if (name.startsWith("SLURM") || name.startsWith("SBATCH") || name.startsWith("SQUEUE") ||
        name.startsWith("SCANCEL") || name.startsWith("SINFO") || name.startsWith("SCONTROL")) {
      qunsetenv(qPrintable(name));
    }
  }
  const auto path = [&](const char* name) { return folder_.filePath(name); };
  // munged wants everybody to reach its socket.
  QFile::setPermissions(folder_.path(),
                        QFile::permissions(folder_.path()) | QFile::ExeGroup | QFile::ExeOther);
  std::array<quint32, 32> key{};
  QRandomGenerator::system()->fillRange(key.data(), key.size());
  write(path("key"), {reinterpret_cast<const char*>(key.data()), sizeof key});
  write(path("slurm.conf"),
        QString(kSettings)
            .arg(folder_.path(), getpwuid(getuid())->pw_name, QString::number(kLargestArray))
            .toUtf8());
  qputenv("SLURM_CONF", path("slurm.conf").toUtf8());

  const auto start = [&](const char* name, const QStringList& arguments, const std::function<bool()>& ready) {
    Background& started = *servers_.emplace_back(std::make_unique<Background>(server(name), arguments));
    if (!eventually([&] { return !started.running() || ready(); }, 200) || !started.running())
      throw Error("{} did not start: {}", name, started.log().toStdString());
  };
  // It is forced, because in a user's namespace the folders above seem to be a stranger's.
  start("munged",
        {"--foreground", "--force", "--socket", path("munge"), "--key-file", path("key"), "--pid-file",
         path("munged.pid"), "--seed-file", path("seed")},
        [&] {
          return run("munge", {"--no-input", "--socket", path("munge")}).status == 0;
        });
  start("slurmctld", {"-D"}, [&] { return servers_.back()->log().contains("Running as primary"); });
  start("slurmd", {"-D", "-N", "localhost"}, [] {
    return run("sinfo", {"--noheader", "--partition=open", "--format=%t"}).out == "idle\n";
  });
}

Cluster::~Cluster() {
  empty();
}

QStringList Cluster::queue() {
  const Outcome listed = run("squeue", {"--noheader", "--array", "--format=%i"});
  QStringList jobs = QString(listed.out + listed.err).split('\n', Qt::SkipEmptyParts);
  jobs.sort();
  return jobs;
}

void Cluster::admit(const QString& job) {
  const Outcome outcome = run("scontrol", {"update", "JobId=" + job, "Partition=open"});
  if (outcome.status != 0) throw Error("scontrol: {}", outcome.err.toStdString());
}

bool Cluster::empty() {
  run("scancel", {"--quiet", "--user=" + QString::number(getuid())});
  return eventually([] { return queue().empty(); }, 100);
}

}  // namespace seamline::test
