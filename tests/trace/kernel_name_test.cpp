#include "trace/kernel_name.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "base/text.hpp"

namespace tailwave {
namespace {

TEST(ShortKernelName, DropsTypesNamespacesAndParameters) {
  EXPECT_EQ(short_kernel_name("void ns::(anonymous namespace)::spin<8, float>(float*, int)"),
            "spin");
  EXPECT_EQ(short_kernel_name("saxpy(int, float*)"), "saxpy");
  EXPECT_EQ(short_kernel_name("nvjet_sm90_tst_64x32"), "nvjet_sm90_tst_64x32");
  EXPECT_EQ(short_kernel_name("void cub::Onesweep<cub::policy_hub<int>::Policy900, (bool)0>(T2)"),
            "Onesweep");
}

TEST(ShortKernelName, KeepsTheClassThatTellsInstancesApart) {
  EXPECT_EQ(short_kernel_name("void at::elementwise<4, at::Gelu(at::Base&)::{lambda()#2}>(int)"),
            "elementwise<Gelu>");
  EXPECT_EQ(short_kernel_name("void at::elementwise<(int)4, at::Add<float>, std::array<int, 2>>()"),
            "elementwise<Add>");
}

TEST(ShortKernelName, IsCutBetweenCharacters) {
  EXPECT_EQ(abridged("ééééé", 4), "ééé…");
  EXPECT_EQ(abridged("éééé", 4), "éééé");
  EXPECT_TRUE(rc::check([] {
    const auto name =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("<>(),: aB")));
    const std::string brief = short_kernel_name(name);
    RC_ASSERT(brief == printable(brief));
    RC_ASSERT(brief.empty() == name.empty());
  }));
}

}  // namespace
}  // namespace tailwave
