#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lib/io/run_data.h"
#include "lib/parallel/team.h"
#include "lib/parallel/world.h"
#include "lib/random/address.h"
#include "lib/run/stretch.h"

// What the runner needs of a model. A Model has Points, one per set of parameters; a Point makes Chains, which
// hold the state.
namespace ergodic {

/// Some chains of one point, or one rank's part of them. Every thread of a team calls `start` and `sample`.
class Chains {
 public:
  virtual ~Chains() = default;

  virtual void start(const Team& team) = 0;

  /// Where ranks share the chains, the draws of the first rank count.
  virtual void sample(const Stretch& stretch, const Team& team, const DrawBlock& draws) = 0;

  /// The bytes of the point's state that are held here. `save` and `load` get them in pieces of whole
  /// kibibytes, and a remainder.
  virtual std::vector<Range> state() const = 0;
  virtual void save(i64 offset, std::span<std::byte> bytes) = 0;
  virtual void load(i64 offset, std::span<const std::byte> bytes) = 0;

  /// Adds what is held here of the first chain to a picture of it, in a form that is the model's own.
  virtual void sketch(i64 /*rung*/, std::span<i64> /*canvas*/) {}
};

/// How a point's work can be divided. A batch is the chains that advance as one.
struct Division {
  i64 chains_per_batch = 1;
  i64 state_bytes = 0;         ///< of a batch, in a checkpoint
  double memory_bytes = 0;     ///< of a batch, on the host
  double step_time = 1;        ///< of a batch, very roughly, in nanoseconds
  i64 most_ranks = 1;          ///< that can share a batch
  i64 most_threads = 1;        ///< that can share a batch
  bool joins_batches = false;  ///< whether one Chains takes all of a rank's batches, as a device does
  double scratch_bytes = 0;    ///< for each thread at work

  /// Consecutive points may form a ladder, which advances and stops as one. Its first point has their number here, and
  /// makes the chains of all; the others have 0.
  i64 rungs = 1;
};

class Point {
 public:
  virtual ~Point() = default;

  /// What distinguishes its law. Runs with equal parameters can be pooled.
  virtual Json parameters() const = 0;

  /// What it chose for itself that decides the draws.
  virtual Json choices() const = 0;

  virtual i64 default_thin() const = 0;
  virtual double updates_per_step() const = 0;
  virtual Division division() const = 0;

  /// The most draws per chain, if the plan asks for so many.
  virtual i64 draw_limit(i64 asked) const { return asked; }

  /// Whether its chains start away from their law.
  virtual bool needs_warmup() const { return true; }

  /// The steps that its chains need to adapt, before an automatic warm-up may end.
  virtual i64 least_warmup() const { return 0; }

  /// `chains` are whole batches, but for the last of the run. `sharers` are the ranks that hold parts of them.
  virtual std::unique_ptr<Chains> make_chains(Range chains, Group& sharers) = 0;
};

struct PointContext {
  Seed seed;
  i64 chains = 0;
  Json choices;  ///< those to take over from a stored run; null in a new one
  int rank_on_host = 0;
  Json findings{};  ///< in a new run, those of `investigate`
};

/// What `updates_per_step` counts, and the time to which a rate refers.
struct WorkUnit {
  const char* name = "steps";
  const char* time_name = "s";
  double seconds = 1;
};

class Model {
 public:
  virtual ~Model() = default;

  virtual std::string name() const = 0;
  virtual std::vector<std::string> variables() const = 0;
  virtual size_t points() const = 0;
  virtual std::unique_ptr<Point> make_point(const PointContext& context) const = 0;

  /// What takes long to find out about a point of a new run. Threads and ranks share the points.
  virtual Json investigate(const Seed& /*seed*/) const { return Json::object(); }

  /// As in RunInfo.
  virtual Json tallies() const { return Json::object(); }
  virtual i64 most_kept() const { return RunInfo::kKeepAll; }

  virtual WorkUnit work_unit() const { return {}; }

  /// Gives the sum over the ranks of a point's sketches, on a canvas of this size. Collective.
  using Sketch = std::function<std::vector<i64>(size_t point, size_t size)>;

  /// Called on every rank when the run stops.
  virtual void conclude(const World& /*world*/, const Sketch& /*sketch*/) const {}
};

}  // namespace ergodic
