#include "lang/value.hpp"

namespace arcbatt::lang {

Value Value::unpack(std::size_t position) const {
  switch (kind()) {
    case Kind::kPair:
    case Kind::kTriple: return integer(position == 0 ? i() : position == 1 ? j() : colour());
    case Kind::kCell: return position == 0 ? integer(colour()) : pair(i(), j());
    case Kind::kRow: return integer(static_cast<const std::int8_t*>(data_)[position]);
    case Kind::kGrid: {
      // A tuple of small pairs or triples is stored as a grid, and must give them back as such.
      const std::int8_t* row = cells().data() + position * width();
      if (width() == 2) return pair(row[0], row[1]);
      if (width() == 3) return triple(row[0], row[1], row[2]);
      return Value::row(row, width());
    }
    default: {
      const Key key = keys()[position];
      if (kind() == Kind::kIndices) return pair(key_i(key), key_j(key));
      if (kind() == Kind::kTriples) return triple(key_i(key), key_j(key), key_colour(key));
      return cell(key_colour(key), key_i(key), key_j(key));
    }
  }
}

}  // namespace arcbatt::lang
