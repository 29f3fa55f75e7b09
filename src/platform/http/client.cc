#include "platform/http/client.h"

#include <curl/curl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::http {
namespace {

constexpr long kConnectSeconds = 10;
constexpr long kSilenceSeconds = 120;
constexpr long kBufferBytes = 256 << 10;

using Handle = std::unique_ptr<CURL, decltype([](CURL* handle) { curl_easy_cleanup(handle); })>;
using HeaderList = std::unique_ptr<curl_slist, decltype([](curl_slist* list) { curl_slist_free_all(list); })>;

// What libcurl's callbacks share during one request.
struct Transfer {
  CURL* handle;
  std::span<char> into;
  Reply reply;
  int sends = 0;
  std::optional<size_t> passed_limit;

  bool Take(std::string_view bytes) {
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    const bool placed = !into.empty() && status / 100 == 2;
    const size_t limit = placed ? into.size() : Client::kMaxBodyBytes;
    if (reply.placed_bytes + reply.body.size() + bytes.size() > limit) {
      passed_limit = limit;
      return false;
    }
    if (placed) {
      std::ranges::copy(bytes, into.data() + reply.placed_bytes);
      reply.placed_bytes += bytes.size();
    } else {
      reply.body += bytes;
    }
    return true;
  }
};

size_t OnBody(char* bytes, size_t /*one*/, size_t count, void* transfer) {
  return static_cast<Transfer*>(transfer)->Take({bytes, count}) ? count : CURL_WRITEFUNC_ERROR;
}

int OnSend(void* transfer, char* /*peer*/, char* /*local*/, int /*peer_port*/, int /*local_port*/) {
  ++static_cast<Transfer*>(transfer)->sends;
  return CURL_PREREQFUNC_OK;
}

int OnProgress(void* abandoned, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/,
               curl_off_t /*sent*/) {
  return *static_cast<const std::atomic<bool>*>(abandoned) ? 1 : 0;
}

bool IsLoopback(std::string_view host) {
  const std::string_view name = SplitOnce(host, ':').first;
  return name == "localhost" || name == "127.0.0.1" || host.starts_with("[::1]");
}

HeaderList HeadersOf(const Request& request) {
  // A name alone turns off a header that libcurl would add.
  HeaderList list(curl_slist_append(nullptr, "Expect:"));
  if (!request.headers.Has("content-type")) curl_slist_append(list.get(), "Content-Type:");
  for (const auto& [name, value] : request.headers) {
    if (value.find_first_of("\r\n") != std::string::npos) Fail(Code::kInvalid, "the header {} has a line break", name);
    curl_slist_append(list.get(), (value.empty() ? name + ";" : fmt::format("{}: {}", name, value)).c_str());
  }
  return list;
}

void SetMethod(CURL* handle, const std::string& method, std::string_view body) {
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, method.c_str());
  if (method == "HEAD") curl_easy_setopt(handle, CURLOPT_NOBODY, 1L);
  if (method != "PUT" && method != "POST") return;
  curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is set above.
  curl_easy_setopt(handle, CURLOPT_POSTFIELDS, body.empty() ? "" : body.data());
}

Reply Finish(Transfer& transfer) {
  long status = 0;
  curl_easy_getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &status);
  transfer.reply.status = static_cast<int>(status);
  transfer.reply.resent = transfer.sends > 1;
  curl_header* header = nullptr;
  while ((header = curl_easy_nextheader(transfer.handle, CURLH_HEADER, -1, header)) != nullptr) {
    transfer.reply.headers.Add(AsciiLower(header->name), header->value);
  }
  return std::move(transfer.reply);
}

// libcurl's own is where that was installed, which a relocated copy cannot count on.
const char* DefaultCaBundle() {
  static const char* const found = []() -> const char* {
    for (const char* path : {curl_version_info(CURLVERSION_NOW)->cainfo, "/etc/ssl/certs/ca-certificates.crt",
                             "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
      if (path != nullptr && access(path, R_OK) == 0) return path;
    }
    return nullptr;
  }();
  return found;
}

}  // namespace

std::string TargetOf(const Request& request) {
  std::string target = request.path;
  char separator = '?';
  for (const auto& [name, value] : request.query) {
    target += fmt::format("{}{}={}", std::exchange(separator, '&'), PercentEncode(name), PercentEncode(value));
  }
  return target;
}

// Idle handles, each of which holds its connection open.
class Client::Pool {
 public:
  Handle Take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return Handle(curl_easy_init());
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }

  void Return(Handle handle) {
    curl_easy_reset(handle.get());
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(handle));
  }

 private:
  std::mutex mutex_;
  std::vector<Handle> idle_;
};

Client::Client(const std::string& url, std::string ca_bundle)
    : url_(url.substr(0, url.find_last_not_of('/') + 1)),
      ca_bundle_(std::move(ca_bundle)),
      pool_(std::make_unique<Pool>()) {
  std::string_view host = url_;
  if ((!ConsumePrefix(host, "http://") && !ConsumePrefix(host, "https://")) ||
      !HasOnly(AsciiLower(host), "abcdefghijklmnopqrstuvwxyz0123456789-_.:[]")) {
    Fail(Code::kInvalid, "the endpoint \"{}\" must be http://HOST[:PORT] or https://HOST[:PORT]", Excerpt(url));
  }
  host_ = host;
}

Client::~Client() = default;

Reply Client::Send(const Request& request, std::string_view body, std::span<char> into) const {
  const HeaderList headers = HeadersOf(request);
  std::array<char, CURL_ERROR_SIZE> detail{};
  Handle owned = pool_->Take();
  CURL* handle = owned.get();
  FIRN_CHECK(handle != nullptr);
  Transfer transfer{.handle = handle, .into = into};

  curl_easy_setopt(handle, CURLOPT_URL, (url_ + TargetOf(request)).c_str());
  curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);  // An S3 key may hold "..".
  curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "firn");
  SetMethod(handle, request.method, body);
  if (const char* bundle = ca_bundle_.empty() ? DefaultCaBundle() : ca_bundle_.c_str())
    curl_easy_setopt(handle, CURLOPT_CAINFO, bundle);
  if (IsLoopback(host_)) curl_easy_setopt(handle, CURLOPT_PROXY, "");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, kSilenceSeconds);
  curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, kBufferBytes);
  curl_easy_setopt(handle, CURLOPT_UPLOAD_BUFFERSIZE, kBufferBytes);
  curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, detail.data());
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, OnBody);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, OnSend);
  curl_easy_setopt(handle, CURLOPT_PREREQDATA, &transfer);
  curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, OnProgress);
  curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &abandoned_);
  curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);

  if (const CURLcode result = curl_easy_perform(handle); result != CURLE_OK) {
    std::string cause = detail[0] != 0 ? detail.data() : curl_easy_strerror(result);
    if (transfer.passed_limit) cause = fmt::format("it is longer than {} bytes", *transfer.passed_limit);
    if (transfer.sends == 0) Fail(Code::kBusy, "cannot reach {}: {}", url_, cause);
    Fail(Code::kOutcomeUnknown, "no whole reply came from {}: {}", url_, cause);
  }
  Reply reply = Finish(transfer);
  pool_->Return(std::move(owned));
  return reply;
}

}  // namespace firn::http
