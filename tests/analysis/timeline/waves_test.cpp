#include "analysis/timeline/waves.hpp"

#include <gtest/gtest.h>

#include "support/h100.hpp"

namespace tailwave {
namespace {

using testing::h100;

TEST(Waves, AreBlocksOverWhatTheGpuHolds) {
  const auto found = occupancy({.grid = 330, .block = 1024, .registers = 16}, h100());
  EXPECT_EQ(found->blocks_per_sm, 2);
  EXPECT_DOUBLE_EQ(found->waves, 1.25);
  EXPECT_EQ(found->limit, "threads");
  EXPECT_EQ(occupancy({.grid = 1, .block = 256, .registers = 128}, h100())->limit, "registers");
}

TEST(Waves, CountOptInAndReservedSharedMemory) {
  const auto blocks = [](int kib) {
    return occupancy({.grid = 1, .block = 64, .registers = 16, .shared_bytes = kib * 1024}, h100())
        ->blocks_per_sm;
  };
  EXPECT_EQ(blocks(100), 2);
  EXPECT_EQ(blocks(32), 6);
}

TEST(Waves, FollowTheRequestedCarveout) {
  Shape shape{.grid = 1, .block = 64, .registers = 16, .shared_bytes = 16384};
  EXPECT_EQ(occupancy(shape, h100())->blocks_per_sm, 13);
  shape.carveout_percent = 25;
  EXPECT_EQ(occupancy(shape, h100())->blocks_per_sm, 3);
}

TEST(Waves, OfAClusterKernelFollowItsActiveClusters) {
  const Shape shape{
      .grid = 240, .block = 1024, .registers = 64, .cluster_size = 8, .max_active_clusters = 15};
  EXPECT_DOUBLE_EQ(occupancy(shape, h100())->waves, 2);
}

TEST(Waves, AreUnknownWithoutTheDeviceOrTheRegisters) {
  EXPECT_FALSE(occupancy({.grid = 1, .block = 64, .registers = 16}, Device{}));
  EXPECT_FALSE(occupancy({.grid = 1, .block = 64}, h100()));
}

TEST(WaveModel, IsASawtooth) {
  EXPECT_DOUBLE_EQ(wave_model_speedup(0.25, 4, 4), 4);
  EXPECT_DOUBLE_EQ(wave_model_speedup(0.25, 4, 2), 2);
  EXPECT_DOUBLE_EQ(wave_model_speedup(1.0, 4, 4), 1);
  EXPECT_DOUBLE_EQ(wave_model_speedup(1.1, 4, 4), 1.6);
  EXPECT_DOUBLE_EQ(wave_model_speedup(1.1, 10, 10), 20.0 / 11);
  EXPECT_DOUBLE_EQ(idle_share(1.5), 0.25);
  EXPECT_DOUBLE_EQ(idle_share(3), 0);
}

}  // namespace
}  // namespace tailwave
