#include "lib/io/posix_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "lib/core/error.h"

namespace ergodic {
namespace {

[[noreturn]] void throw_errno(int code, const std::string& action, const std::string& name) {
  throw std::system_error(code, std::generic_category(), fmt::format("cannot {} '{}'", action, name));
}

// Not flock, which HDF5 readers take, and not a POSIX record lock, which any close in this process would drop.
struct flock whole_file() {
  struct flock lock {};
  lock.l_type = F_WRLCK;
  lock.l_whence = SEEK_SET;
  return lock;
}

}  // namespace

PosixFile::PosixFile(const std::filesystem::path& path, int flags)
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)), name_(path) {
  if (descriptor_ < 0) throw_errno(errno, "open", name_);
}

PosixFile& PosixFile::operator=(PosixFile&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

PosixFile::~PosixFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void PosixFile::write(i64 offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) throw_errno(errno, "write", name_);
    bytes = bytes.subspan(written);
    offset += written;
  }
}

void PosixFile::allocate() const {
  int code = EINTR;
  while (code == EINTR) code = posix_fallocate(descriptor_, 0, lseek(descriptor_, 0, SEEK_END));
  if (code != 0) throw_errno(code, "make room for", name_);
}

void PosixFile::sync() const {
  // EINVAL: this file system has nothing to synchronise, as some say of directories.
  if (fdatasync(descriptor_) != 0 && errno != EINVAL) throw_errno(errno, "write", name_);
}

WriterLock::WriterLock(const std::filesystem::path& run_file) : path_(companion(run_file, "lock")) {
  struct stat locked {};
  do {  // until the file that we hold is not one that its last holder has just removed
    file_ = PosixFile(path_, O_RDWR | O_CREAT);
    auto lock = whole_file();
    if (fcntl(file_.descriptor(), F_OFD_SETLK, &lock) != 0) {
      if (errno == EAGAIN || errno == EACCES) refuse("another process is writing '{}'", run_file.string());
      remark("cannot lock '{}' ({}); take care that no second run writes it", run_file.string(), strerror(errno));
    }
    fstat(file_.descriptor(), &locked);
  } while (locked.st_nlink == 0);
}

WriterLock::~WriterLock() { unlink(path_.c_str()); }

bool WriterLock::is_held(const std::filesystem::path& run_file) {
  try {
    const PosixFile file(companion(std::filesystem::canonical(run_file), "lock"), O_RDONLY);
    auto lock = whole_file();
    return fcntl(file.descriptor(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  } catch (const std::system_error&) {
    return false;
  }
}

std::filesystem::path companion(const std::filesystem::path& file, const std::string& suffix) {
  return file.parent_path() / ('.' + file.filename().string() + '.' + suffix);
}

void allow_many_open_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace ergodic
