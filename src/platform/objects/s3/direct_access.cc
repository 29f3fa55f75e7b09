#include "platform/objects/s3/direct_access.h"

#include <algorithm>

namespace firn::objects {
namespace {

// With these, a request that was signed for one object could reach another.
constexpr auto kDiverting = std::to_array<const char*>({"x-amz-copy-source", "x-forwarded-prefix"});
constexpr auto kHarmless =
    std::to_array<std::string_view>({"x-amz-content-sha256", "x-amz-decoded-content-length",
                                     "x-amz-sdk-checksum-algorithm", "x-amz-te", "x-amz-trailer", "x-amz-user-agent"});

}  // namespace

SignedRequest SignForClient(const aws::Signer& signer, const std::string& origin, http::Request request,
                            const http::Fields& own) {
  request.headers.Add("host", origin.substr(origin.find("//") + 2));
  for (const auto& [name, value] : own) {
    if (name.starts_with("x-amz-") && name != "x-amz-content-sha256" && !request.headers.Has(name))
      request.headers.Add(name, value);
  }
  signer.Sign(request, "s3", own.Find("x-amz-content-sha256").value_or("UNSIGNED-PAYLOAD"), SystemClock().Now());
  SignedRequest result{origin + http::TargetOf(request)};
  for (const auto& [name, value] : request.headers) {
    if (name != "host" && !own.Has(name)) result.headers.Add(name, value);
  }
  return result;
}

// S3 refuses a request with one of its headers outside the signature. Not every store does.
DirectAccess::DirectAccess(const S3Store& store) : store_(store) {
  http::Request request = store.remote().For("PUT", {S3Store::kOwnBucket, "unsigned"});
  store.remote().Sign(request);
  request.headers.Add("x-amz-meta-unsigned", "1");
  const int status = store.remote().SendOnce(request).status;
  heeds_unsigned_ = status != 403 && status != 400;
}

bool DirectAccess::Understands(const http::Fields& headers) {
  return std::ranges::all_of(headers, [](const http::Fields::Field& header) {
    const std::string& name = header.first;
    if (name.starts_with("x-amz-checksum-") || std::ranges::count(kHarmless, name) > 0) return true;
    return !name.starts_with("x-") && !name.starts_with("if-");
  });
}

SignedRequest DirectAccess::Sign(http::Request request, const http::Fields& own) const {
  for (const char* name : kDiverting) {
    if (heeds_unsigned_) request.headers.Add(name, "");
  }
  return SignForClient(store_.remote().options().signer, store_.remote().url(), std::move(request), own);
}

SignedRequest DirectAccess::Read(const std::string& method, const ObjectPath& path, const http::Fields& headers) const {
  return Sign(store_.remote().For(method, path), headers);
}

SignedRequest DirectAccess::Create(const ObjectPath& path, const http::Fields& headers) const {
  http::Request request = store_.ForWrite(path);
  request.headers.Add("if-none-match", "*");
  // Signed, so that no client can describe its object falsely.
  AddDescription(request, {}, "direct");
  return Sign(std::move(request), headers);
}

SignedRequest DirectAccess::Part(const Upload& upload, int number, const http::Fields& headers) const {
  return Sign(store_.ForPart(upload, number), headers);
}

}  // namespace firn::objects
