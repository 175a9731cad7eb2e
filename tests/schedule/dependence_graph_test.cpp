#include "schedule/dependence_graph.hpp"

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "support/reach.hpp"

namespace tailwave {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr Address buffer_bytes = 1024;

Address start(int buffer) { return 0x10000 + (buffer * buffer_bytes); }
Bytes whole(int buffer) { return bytes_of(Extent{start(buffer), start(buffer + 1)}); }
Bytes part(int buffer, Address begin, Address end) {
  return bytes_of(Extent{start(buffer) + begin, start(buffer) + end});
}

class Graph : public ::testing::Test {
 protected:
  Graph() {
    for (int buffer = 0; buffer < 16; ++buffer) {
      survey.allocations.push_back({start(buffer), start(buffer + 1)});
    }
  }

  /// It is given a pointer to each buffer that it touches.
  Node& add(int task, const Footprint& footprint) {
    Node& node = survey.nodes.emplace_back(Node{.task = task, .footprint = footprint});
    for (const Extent& allocation : survey.allocations) {
      if (!within(footprint.all(), allocation).empty()) {
        node.pointers.push_back(allocation.begin);
      }
    }
    return node;
  }

  std::vector<Hazard> hazards() const {
    std::vector<Hazard> found;
    for (const TaskEdge& each : task_edges(survey, build_graph(survey))) {
      found.push_back(each.edge.hazard);
    }
    return found;
  }

  void add_tasks_with_scratch() {
    for (int task = 0; task < 3; ++task) {
      add(task, {whole(task), whole(9)});
      add(task, {whole(9), whole(4 + task)});
    }
  }

  void add_random_nodes(std::mt19937& random) {
    survey.nodes.clear();
    const auto some = [&](int one_in) {
      const auto buffer = static_cast<int>(random() % 8);
      const Address begin = random() % 2 == 0 ? 0 : random() % 40;
      return random() % one_in == 0 ? part(buffer, begin, 40 + (random() % 2 * 30)) : Bytes();
    };
    for (int node = 0; node < 24; ++node) {
      const Footprint footprint{some(2), some(1)};
      add(node / 6, {footprint.reads, footprint.writes, some(6) - footprint.writes});
    }
  }

  Survey survey;
};

TEST_F(Graph, FindsAReadOfOneByte) {
  add(0, {{}, part(0, 7, 8)});
  add(1, {whole(0), whole(1)});
  const Edge edge = task_edges(survey, build_graph(survey)).at(0).edge;
  EXPECT_EQ(edge.hazard, Hazard::read_after_write);
  EXPECT_EQ(edge.address, start(0) + 7);
  EXPECT_EQ(edge.bytes, 1);
}

TEST_F(Graph, KeepsInterleavedChannelsApart) {
  for (int task = 0; task < 4; ++task) {
    add(task, {{}, {{start(0), start(1), std::uint64_t{0x1111111111111111} << task}}});
  }
  EXPECT_THAT(build_graph(survey).edges, IsEmpty());
}

TEST_F(Graph, RenamesScratchForAllButTheFirstTask) {
  add_tasks_with_scratch();
  EXPECT_THAT(hazards(), IsEmpty());
  const Renaming renaming = build_graph(survey).renaming;
  ASSERT_EQ(renaming.moves.size(), 2U);
  EXPECT_EQ(renaming.moves[0].extent, hull(whole(9)));
  EXPECT_FALSE(renaming.moves[0].input);
}

TEST_F(Graph, NeverRenamesVariablesOrWhatTheHostSees) {
  add_tasks_with_scratch();
  for (Bytes* kind : {&survey.fixed, &survey.shared_with_host}) {
    *kind = whole(9);
    EXPECT_EQ(hazards().size(), 2U);
    kind->clear();
  }
}

TEST_F(Graph, NeverRenamesWhatNoArgumentLeadsTo) {
  add_tasks_with_scratch();
  for (Node& node : survey.nodes) {
    node.pointers.clear();
  }
  EXPECT_EQ(hazards().size(), 2U);
}

TEST_F(Graph, AsksForACopyOfAnInputThatIsOverwritten) {
  add(0, {whole(0), whole(1)});
  add(1, {whole(2), whole(0)});
  EXPECT_THAT(hazards(), IsEmpty());
  EXPECT_TRUE(build_graph(survey).renaming.moves.at(0).input);
}

TEST_F(Graph, TakesOverlappingWritesForOneResult) {
  add(0, {{}, part(0, 0, 600)});
  add(1, {{}, part(0, 400, 1000)});
  EXPECT_THAT(hazards(), ElementsAre(Hazard::write_after_write));
}

TEST_F(Graph, LeavesOnlyTheLastAddToWait) {
  for (int task = 0; task < 2; ++task) {
    add(task, {whole(0), whole(1)});
    add(task, {whole(1) | whole(2), whole(2)});
  }
  EXPECT_THAT(hazards(), ElementsAre(Hazard::read_after_write));
  EXPECT_THAT(latest_first(build_graph(survey)), ElementsAre(2, 0, 1, 3));
}

TEST_F(Graph, DropsSharedAtomicsButNotTheirReaders) {
  for (int task = 0; task < 2; ++task) {
    add(task, {.updates = whole(0)});
  }
  add(1, {whole(0), whole(1)});
  DependenceGraph graph = build_graph(survey);
  graph.drop_shared_atomics();
  EXPECT_THAT(latest_first(graph), ElementsAre(1, 0, 2));
}

TEST_F(Graph, CountsWorkBetweenTasksOnlyWhereAPathLeadsThroughIt) {
  add(0, {whole(0), whole(1)});
  add(1, {whole(1), whole(2)}).between = true;
  add(1, {whole(3), whole(4)});
  EXPECT_THAT(hazards(), IsEmpty());
  EXPECT_THAT(build_graph(survey).lanes, ElementsAre(0, 0, 1));
  add(1, {whole(2), whole(5)});
  EXPECT_EQ(task_edges(survey, build_graph(survey)).at(0).origin, 0);
}

TEST_F(Graph, KeepsOnlyWaitsAfterWorkThatTheHostCanSee) {
  survey.host_buffers = whole(8);
  add(0, {whole(0), whole(1)});
  add(0, {}).waiting = Waiting::wait;
  add(0, {whole(1), whole(8)});
  add(0, {}).waiting = Waiting::wait;
  add(1, {whole(2), whole(8)});
  const DependenceGraph graph = build_graph(survey);
  EXPECT_THAT(graph.barriers, ElementsAre(false, false, false, true, false));
  EXPECT_THAT(hazards(), IsEmpty());
}

TEST_F(Graph, OrdersAnUnobservedNodeWithEverything) {
  for (int task = 0; task < 5; ++task) {
    add(task, {{}, whole(task)}).unobserved = task == 2;
  }
  EXPECT_THAT(latest_first(build_graph(survey)), ElementsAre(1, 0, 2, 4, 3));
}

TEST_F(Graph, OrdersExactlyThePairsThatConflict) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    add_random_nodes(random);
    std::vector<Footprint> footprints(survey.nodes.size());
    std::ranges::transform(survey.nodes, footprints.begin(), &Node::footprint);
    ASSERT_EQ(testing::reach_of(build_graph(survey)), testing::reach_of(footprints)) << round;
  }
}

/// What each node reads, if it writes a hash of that. Memory starts out holding its addresses.
std::vector<Address> simulate(const DependenceGraph& graph, const std::vector<int>& order,
                              bool renamed) {
  std::map<Address, Address> memory;
  std::vector<Address> seen(order.size());
  const auto each_byte = [&](int node, auto which, auto visit) {
    for (std::size_t use = 0; use < graph.uses.size(); ++use) {
      const Bytes bytes = graph.uses[use].node == node ? which(graph.uses[use].footprint) : Bytes();
      for (Address byte = hull(bytes).begin; byte < hull(bytes).end; ++byte) {
        const Address place = byte + (renamed ? graph.renaming.distance[use] : 0);
        if (!within(bytes, {byte, byte + 1}).empty()) {
          visit(memory.try_emplace(place, byte).first->second);
        }
      }
    }
  };
  for (const int node : order) {
    each_byte(
        node, [](const Footprint& each) { return each.reads | each.updates; },
        [&](Address& value) { seen[node] = (seen[node] * 31) + value; });
    each_byte(
        node, [](const Footprint& each) { return each.changes(); },
        [&](Address& value) { value = seen[node] + node; });
  }
  return seen;
}

TEST_F(Graph, ComputesTheSameRenamedAndInTheLatestOrder) {
  std::mt19937 random(2);
  std::size_t moves = 0;
  for (int round = 0; round < 60; ++round) {
    add_random_nodes(random);
    const DependenceGraph graph = build_graph(survey);
    std::vector<int> in_order(survey.nodes.size());
    std::ranges::iota(in_order, 0);
    ASSERT_EQ(simulate(graph, latest_first(graph), true), simulate(graph, in_order, false))
        << round;
    moves += graph.renaming.moves.size();
  }
  EXPECT_GT(moves, 60U);
}

}  // namespace
}  // namespace tailwave
