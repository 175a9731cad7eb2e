#include <gmock/gmock.h>

#include "capture/cubin.hpp"
#include "capture/frames.hpp"
#include "support/made_up_capture.hpp"
#include "support/program.hpp"
#include "tailwave/error.hpp"

namespace tailwave::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

TEST(Capture, FindsAndMovesAPointerInAPackedStructure) {
  Words arguments = {0x1122334400000007, 0x0000000900007f00};
  EXPECT_THAT(possible_pointers(arguments), Contains(0x7f0011223344));
  change_pointers(arguments,
                  [](Address value) { return value == 0x7f0011223344 ? 0x7e0055667788 : value; });
  EXPECT_THAT(arguments, ElementsAre(0x5566778800000007, 0x0000000900007e00));
}

TEST(Capture, NamesTheUsersLineAndNotTheLibrarys) {
  EXPECT_EQ(source_line(made_up_capture().stacks[0]), "model.py:12");
  EXPECT_EQ(source_line({}), "");
}

TEST(Capture, KnowsTheFootprintOfACopyWithGaps) {
  Capture capture = made_up_capture();
  capture.operations.push_back({.action = Action::download,
                                .arguments = {0x90000, 0x10000},
                                .transfer = Transfer{8, 3, 1, {8}, {100}}});
  const Survey survey = outline(capture);
  EXPECT_EQ(survey.nodes.back().footprint.reads,
            bytes_of({{0x10000, 0x10008}, {0x10064, 0x1006c}, {0x100c8, 0x100d0}}));
  EXPECT_EQ(survey.host_buffers, bytes_of(Extent{0x90000, 0x90018}));
}

TEST(Cubin, ShowsWhatNoPatchSees) {
  const std::string image = read_file(built_program("hidden_accesses.cubin"));
  const Cubin cubin(image);
  const auto kinds = [&](const char* kernel) {
    const auto [textures, surfaces, loads, stores] = cubin.hidden_accesses(kernel);
    EXPECT_TRUE(cubin.has_kernel(kernel));
    return std::array{textures, surfaces, loads, stores};
  };
  EXPECT_THAT(kinds("plain"), ElementsAre(false, false, false, false));
  EXPECT_THAT(kinds("samples"), ElementsAre(true, false, false, false));
  EXPECT_THAT(kinds("draws"), ElementsAre(false, true, false, false));
  EXPECT_THAT(kinds("loads_tile"), ElementsAre(false, false, true, false));
  EXPECT_THAT(kinds("stores_tile"), ElementsAre(false, false, false, true));

  std::vector<std::string> variables;
  for (const Cubin::Symbol& each : cubin.variables()) {
    variables.push_back(each.name + (each.constant ? " constant" : "") +
                        (each.managed ? " managed" : "") + (each.relocated ? " relocated" : ""));
  }
  EXPECT_THAT(variables, UnorderedElementsAre("factor constant", "total managed", "counter",
                                              "to_counter relocated"));
  EXPECT_THROW(Cubin(image.substr(0, image.size() / 2)), RunError);
}

}  // namespace
}  // namespace tailwave::testing
