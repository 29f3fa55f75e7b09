#include "replication/source/peer.h"

#include "replication/messages.h"
#include "support/helpers.h"

namespace firn::replication {
namespace {

TEST(Peer, AStepThatIsTooLargeIsRefusedBeforeItIsSent) {
  Peer peer("http://127.0.0.1:1", "", {});
  Delivery delivery;
  delivery.step.head.properties["large"] = std::string(kMaxMessageBytes, 'x');
  EXPECT_FAILS(peer.Advance({}, {}, delivery), kTooLarge, "past 402653184 bytes; expire snapshots");
}

}  // namespace
}  // namespace firn::replication
