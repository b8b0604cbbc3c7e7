// Checks that need no statistics: the layout against plain coordinates, and every way to run against every
// other.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <random>

#include "lib/core/simd.h"
#include "lib/ising/checkerboard.h"
#include "lib/ising/cpu_kernel.h"
#include "lib/ising/device_spins.h"
#include "tests/support/enumeration.h"

namespace ergodic::ising {
namespace {

struct Shape {
  Lattice lattice;
  Packing packing;

  std::string name() const {
    return fmt::format("{} {} {}", lattice.name(), lattice.periodic ? "periodic" : "free",
                       packing.name(lattice.dimension()));
  }
};

std::vector<Shape> random_shapes(int count) {
  std::mt19937 random(1);  // NOLINT(cert-*): the same shapes every time
  std::vector<Shape> shapes(count);
  for (auto& [lattice, packing] : shapes) {
    const int dimension = 1 + int(random() % 3);
    const std::array<u32, 3> longest = {40'000, 240, 40};
    for (int a = 0; a < dimension; ++a)
      lattice.sides.push_back(i64(2 + random() % (random() % 3 == 0 ? 4 : longest[dimension - 1])));
    lattice.periodic = random() % 3 != 0;
    for (auto turns = random() % 6; turns > 0; --turns)
      std::next_permutation(packing.order.begin(), packing.order.begin() + dimension);
    packing.folded = int(random() % dimension);
    packing.chains_per_word = 1 << random() % 6;
  }
  return shapes;
}

/// A batch with random words, seen through plain coordinates.
struct RandomBatch {
  explicit RandomBatch(const Shape& shape) : shape(shape), geometry(Layout(shape.lattice, shape.packing), 0, 1) {
    std::mt19937 random(2);  // NOLINT(cert-*)
    buffer.resize(geometry.storage.size);
    for (u32& word : buffer) word = u32(random());
    for (i64 site = 0; site < shape.lattice.sites(); ++site) is_up.push_back(bit_at(site));
    for (int colour = 0; colour < 2; ++colour) fill_ghosts(*this, geometry.borders.stages, colour, false);
  }

  void copy(Range copies, bool /*with_leaves*/) {
    copy_faces(buffer.data(), nullptr, std::span(geometry.borders.copies).subspan(copies.first, copies.size()), Team());
  }

  /// The last chain's bit at a site, or at one of the places where the kernel looks for its neighbours.
  bool bit_at(i64 site, int neighbour = -1) const {
    std::array<i64, 3> at{};
    for (int a = 0; a < shape.lattice.dimension(); site /= shape.lattice.sides[a++])
      at[a] = site % shape.lattice.sides[a];
    i64 cell = 0;
    i64 slab = 0;
    for (int a = 0; a < shape.lattice.dimension(); ++a) {
      const Axis& axis = geometry.layout.axes[a];
      cell += at[shape.packing.order[a]] % axis.cells * axis.pitch;
      slab += at[shape.packing.order[a]] / axis.cells;
    }
    const Stencil& stencil = geometry.stencils[cell % 2];
    const u32 word = buffer.at((neighbour < 0 ? stencil.self : stencil.neighbour[neighbour]) + cell / 2);
    return (word >> ((slab + 1) * shape.packing.chains_per_word - 1) & 1) != 0;
  }

  Shape shape;
  Geometry geometry;
  std::vector<u32> buffer;
  std::vector<bool> is_up;
};

TEST(Layout, EverySiteSeesItsNeighbours) {
  for (const Shape& shape : random_shapes(400)) {
    const RandomBatch batch(shape);
    i64 wrong = 0;
    for (i64 site = 0; site < i64(batch.is_up.size()); ++site) {
      for (int n = 0; n < 2 * shape.lattice.dimension(); ++n) {
        const i64 other = testing::neighbour(shape.lattice, site, shape.packing.order[n / 2], n % 2 == 0 ? 1 : -1);
        wrong += i64(batch.bit_at(site, n) != batch.is_up[other < 0 ? site : other]);
      }
    }
    EXPECT_EQ(wrong, 0) << shape.name();
  }
}

TEST(Layout, CountsAreThoseOfPlainCoordinates) {
  for (const Shape& shape : random_shapes(400)) {
    const RandomBatch batch(shape);
    std::vector<Tally> tallies(shape.packing.chains_per_word);
    count_pieces(batch.buffer.data(), batch.geometry, {0, i64(batch.geometry.sites.pieces.size())}, tallies.data());
    const Tally expected = testing::tally_of(shape.lattice, batch.is_up);
    EXPECT_EQ(tallies.back().unequal_bonds, expected.unequal_bonds) << shape.name();
    EXPECT_EQ(tallies.back().up_spins, expected.up_spins) << shape.name();
  }
}

TEST(Layout, HugeLatticesTakeAboutOneBitPerSpinAndCanBeSplit) {
  for (const char* size : {"32768x32768", "32771x32749", "1024x1024x1024"}) {
    const Lattice lattice = Lattice::parse(size);
    const Division division = CheckerboardChains::division(Layout(lattice, choose_packing(lattice, 1)));
    EXPECT_LT(8 * division.memory_bytes / double(lattice.sites()), 1.15) << size;
    EXPECT_GE(division.most_ranks, 512) << size;
  }
}

/// Runs a GPU's threads one after another.
struct HostDevice {
  static std::shared_ptr<void> allocate(size_t bytes) { return {std::calloc(bytes, 1), std::free}; }
  static void copy(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }
  static void clear(void* to, size_t bytes) { std::memset(to, 0, bytes); }
  static void add(i64& total, u32 count) { total += count; }
  static void finish() {}
  static void block_barrier() {}

  // Backwards, which shows up an item that relies on another.
  template <class Task>
  static void launch(const Scene& scene, i64 batches, const Task& task) {
    for (i64 batch = 0; batch < batches; ++batch) {
      for (i64 item = task.items(); item-- > 0;) task(scene, batch, item);
    }
  }

  template <class Task>
  static void launch_blocks(const Scene& scene, i64 batches, int /*threads*/, const Task& task) {
    for (i64 batch = 0; batch < batches; ++batch) task(scene, batch, 0, 1);
  }
};

struct Result {
  std::vector<double> draws;
  std::vector<std::byte> state;

  bool operator==(const Result&) const = default;
};

struct Way {
  MakeSpins make_spins = make_cpu_spins;
  bool joins_batches = false;
  int threads = 1;
  i64 first_step = (i64{1} << 32) - 20;
};

/// Two batches, the second of one chain, for 41 steps. `variant` picks the rule.
Result run_steps(const Shape& shape, int variant, const Way& way) {
  const System system{shape.lattice, variant % 5 == 0 ? -0.3 : 0.3, variant % 2 == 0 ? 0 : 0.01};
  const Update update = variant % 4 < 2 ? Update::kHeatBath : Update::kMetropolis;
  const auto geometry = std::make_shared<Geometry>(Layout(shape.lattice, shape.packing), 0, 1);
  const i64 chains = shape.packing.chains_per_word + 1;
  const Stretch stretch{{way.first_step, way.first_step + 41}, 2, 0};
  Result result{std::vector<double>(chains * 3 * stretch.draws()), {}};
  const DrawBlock block{result.draws.data(), chains, 3, stretch.draws()};
  Group alone;
  for (const Range some : way.joins_batches ? std::vector<Range>{{0, chains}}
                                            : std::vector<Range>{{0, chains - 1}, {chains - 1, chains}}) {
    CheckerboardChains batches(system, update, geometry, {7, 0}, some, alone, way.make_spins);
    const auto work = [&](const Team& team) {
      batches.start(team);
      batches.sample(stretch, team, block.of_chains(some));
    };
    run_jobs({{.cost = 1, .most_threads = way.threads, .work = work}}, way.threads);
    for (const Range bytes : batches.state()) {
      result.state.resize(bytes.last);
      batches.save(bytes.first, std::span(result.state).subspan(bytes.first));
    }
  }
  return result;
}

TEST(SameBits, OnEveryInstructionSet) {
  int variant = 0;
  for (const Shape& shape : random_shapes(120)) {
    cap_instruction_set("scalar");
    const Result expected = run_steps(shape, ++variant, {});
    for (const char* cap : {"avx2", "avx512"}) {
      cap_instruction_set(cap);
      EXPECT_TRUE(run_steps(shape, variant, {}) == expected) << shape.name() << ' ' << cap;
    }
  }
}

TEST(SameBits, WhenThreadsShareALattice) {
  int variant = 0;
  for (const Shape& shape : random_shapes(60)) {
    ++variant;
    EXPECT_TRUE(run_steps(shape, variant, {.threads = 3}) == run_steps(shape, variant, {})) << shape.name();
  }
}

TEST(SameBits, FromTheCodeOfAGpuThread) {
  const Way device{[](SpinsPlan plan) { return std::make_unique<DeviceSpins<HostDevice>>(std::move(plan)); }, true, 2};
  auto shapes = random_shapes(120);
  // Too large for one block.
  for (const char* size : {"45001", "221x211", "36x35x37"}) {
    for (const bool periodic : {true, false})
      shapes.push_back({Lattice::parse(size, periodic), {.chains_per_word = 32}});
  }
  int variant = 0;
  for (const Shape& shape : shapes) {
    ++variant;
    EXPECT_TRUE(run_steps(shape, variant, device) == run_steps(shape, variant, {})) << shape.name();
  }
}

TEST(Steps, DoNotRepeatAfterTwoToThe32) {
  const Shape shape{Lattice::parse("16x16"), {}};
  EXPECT_NE(run_steps(shape, 2, {.first_step = 0}).draws, run_steps(shape, 2, {.first_step = i64{1} << 32}).draws);
}

}  // namespace
}  // namespace ergodic::ising
