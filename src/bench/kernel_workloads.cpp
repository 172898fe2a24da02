#include <deque>
#include <type_traits>

#include "bench/workload.hpp"
#include "kernels/plain.hpp"

namespace arcbatt::bench {
namespace {

using kernels::Board;
using kernels::Device;
using kernels::Mask;
using kernels::Point;
namespace plain = kernels::plain;

/// Arguments for every kernel, drawn from one demo.
struct Case {
  arc::Grid grid;
  arc::Grid output;
  int mode;
  kernels::Orientation how;
  Point offset;
  plain::Points source;  ///< The grid's first object and its last.
  plain::Points destination;
  arc::Grid patch;  ///< The grid, moved to bring `source` to the corner.
  plain::Points patch_cells{};
  std::vector<plain::Cell> pattern{};  ///< `patch` at `patch_cells`.
};

void add_pattern(Case& c) {
  const int top = std::ranges::min(c.source, {}, &Point::i).i;
  const int left = std::ranges::min(c.source, {}, &Point::j).j;
  c.patch = plain::shift(c.grid, -top, -left, c.grid.height, c.grid.width);
  for (const Point& place : c.source) {
    c.patch_cells.push_back({place.i - top, place.j - left});
    c.pattern.push_back({c.patch_cells.back(), c.grid.at(place.i, place.j)});
  }
}

Case make_case(const arc::Pair& demo, int number) {
  const arc::Grid& grid = demo.input;
  auto objects = plain::objects(grid, kernels::kWithoutBackground | kernels::kUnivalued);
  if (objects.empty()) objects.push_back({{0, 0}});
  if (objects.size() == 1) objects.push_back({{grid.height - 1, grid.width - 1}});
  Case made{.grid = grid,
            .output = demo.output,
            .mode = number % 8,
            .how = static_cast<kernels::Orientation>(number % 7),
            .offset = {number % 5 - 2, number % 3 - 1},
            .source = objects.front(),
            .destination = objects.back(),
            .patch = {}};
  add_pattern(made);
  return made;
}

/// Each item gets boards of its own, so that a repeated case is read and sent like a new one.
class Operands {
 public:
  const Board* keep(const arc::Grid& grid) { return &boards_.emplace_back(plain::to_board(grid)); }
  const Mask* keep(const plain::Points& cells) {
    return &masks_.emplace_back(plain::to_mask(cells));
  }

 private:
  std::deque<Board> boards_;
  std::deque<Mask> masks_;
};

template <class T>
bool same(const T& result, const T& expected) {
  return result == expected;
}
bool same(const Board& result, const arc::Grid& expected) {
  return result == plain::to_board(expected);
}
bool same(const Mask& result, const plain::Points& expected) {
  return result == plain::to_mask(expected);
}
bool same(std::span<const Mask> result, const std::vector<plain::Points>& expected) {
  return std::ranges::equal(result, expected, {}, {}, plain::to_mask);
}

/// `Results` is a `MaskLists` or a vector, and `Plain` takes a `Case`.
template <class Item, class Results, class Launch, class Plain>
class KernelWorkload final : public Workload {
 public:
  template <class MakeItem>
  KernelWorkload(const Fixture& fixture, Launch launch, MakeItem make_item, Plain plain)
      : fixture_(fixture), launch_(launch), plain_(plain) {
    const auto demos = fixture.demos();
    distinct_ = demos.size();
    cases_.resize(fixture.items_for(distinct_, kMostGridsInCall));
    for (std::size_t n = 0; n < cases_.size(); ++n) {
      cases_[n] = n < distinct_ ? make_case(*demos[n], static_cast<int>(n)) : cases_[n - distinct_];
      items_.push_back(make_item(cases_[n], operands_));
    }
    clear_results();
  }

  [[nodiscard]] std::size_t size() const override { return items_.size(); }
  [[nodiscard]] std::size_t distinct() const override { return distinct_; }

  void run(Way way, std::size_t first, std::size_t count) override {
    if (way == Way::kPlain) {
      for (const Case& c : std::span(cases_).subspan(first, count)) plain_result_ = plain_(c);
      return;
    }
    Device& device = way == Way::kCard ? *fixture_.card : fixture_.cpu;
    (device.*launch_)(std::span(items_).subspan(first, count), results_);
  }

  std::optional<std::size_t> find_mismatch(Way way, std::size_t count) override {
    clear_results();
    run(way, 0, count);
    while (expected_.size() < std::min(count, distinct_)) {
      expected_.push_back(plain_(cases_[expected_.size()]));
    }
    return first_wrong(count, [&](std::size_t n) {
      return n < results_.size() && same(results_[n], expected_[n % distinct_]);
    });
  }

 private:
  using Expected = std::invoke_result_t<Plain, const Case&>;

  /// A device that writes nothing must not pass on the results of the one before.
  void clear_results() {
    results_.clear();
    if constexpr (!std::is_same_v<Results, kernels::MaskLists>) results_.resize(items_.size());
  }

  const Fixture& fixture_;
  Launch launch_;
  Plain plain_;
  std::vector<Case> cases_;
  std::size_t distinct_ = 0;
  Operands operands_;
  std::vector<Item> items_;
  Results results_;
  Expected plain_result_{};
  std::vector<Expected> expected_;
};

template <class Results, class Launch, class MakeItem, class Plain>
std::unique_ptr<Workload> make(const Fixture& fixture, Launch launch, MakeItem make_item,
                               Plain plain) {
  using Item = std::invoke_result_t<MakeItem, const Case&, Operands&>;
  return std::make_unique<KernelWorkload<Item, Results, Launch, Plain>>(fixture, launch, make_item,
                                                                        plain);
}

const Board* grid_item(const Case& c, Operands& operands) { return operands.keep(c.grid); }

std::unique_ptr<Workload> objects(const Fixture& fixture) {
  return make<kernels::MaskLists>(
      fixture, &Device::objects,
      [](const Case& c, Operands& o) {
        return kernels::ObjectsItem{o.keep(c.grid), c.mode};
      },
      [](const Case& c) { return plain::objects(c.grid, c.mode); });
}

std::unique_ptr<Workload> fgpartition(const Fixture& fixture) {
  return make<kernels::MaskLists>(fixture, &Device::fgpartition, grid_item,
                                  [](const Case& c) { return plain::fgpartition(c.grid); });
}

std::unique_ptr<Workload> palette(const Fixture& fixture) {
  return make<std::vector<kernels::Palette>>(fixture, &Device::palette, grid_item,
                                             [](const Case& c) { return plain::palette(c.grid); });
}

std::unique_ptr<Workload> occurrences(const Fixture& fixture) {
  return make<std::vector<Mask>>(
      fixture, &Device::occurrences,
      [](const Case& c, Operands& o) {
        return kernels::OccurrencesItem{o.keep(c.grid), o.keep(c.patch), o.keep(c.patch_cells)};
      },
      [](const Case& c) { return plain::occurrences(c.grid, c.pattern); });
}

std::unique_ptr<Workload> gravitate(const Fixture& fixture) {
  return make<std::vector<Point>>(
      fixture, &Device::gravitate,
      [](const Case& c, Operands& o) {
        return kernels::GravitateItem{o.keep(c.source), o.keep(c.destination)};
      },
      [](const Case& c) { return plain::gravitate(c.source, c.destination); });
}

std::unique_ptr<Workload> orient(const Fixture& fixture) {
  return make<std::vector<Board>>(
      fixture, &Device::orient,
      [](const Case& c, Operands& o) {
        return kernels::OrientItem{o.keep(c.grid), c.how};
      },
      [](const Case& c) { return plain::orient(c.grid, c.how); });
}

std::unique_ptr<Workload> shift(const Fixture& fixture) {
  return make<std::vector<Board>>(
      fixture, &Device::shift,
      [](const Case& c, Operands& o) {
        return kernels::ShiftItem{o.keep(c.grid), c.offset.i, c.offset.j, c.grid.height,
                                  c.grid.width};
      },
      [](const Case& c) {
        return plain::shift(c.grid, c.offset.i, c.offset.j, c.grid.height, c.grid.width);
      });
}

std::unique_ptr<Workload> compare(const Fixture& fixture) {
  return make<std::vector<kernels::Comparison>>(
      fixture, &Device::compare,
      [](const Case& c, Operands& o) {
        return kernels::CompareItem{o.keep(c.grid), o.keep(c.output)};
      },
      [](const Case& c) { return plain::compare(c.grid, c.output); });
}

}  // namespace

std::vector<Benchmark> kernel_benchmarks() {
  return {{"o_g", objects},         {"fgpartition", fgpartition},
          {"p_g", palette},         {"occurrences", occurrences},
          {"gravitate", gravitate}, {"orient", orient},
          {"shift", shift},         {"compare", compare}};
}

}  // namespace arcbatt::bench
