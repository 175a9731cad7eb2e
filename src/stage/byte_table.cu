#include "stage/visit_words.cuh"

namespace tailwave {
namespace {

constexpr Address piece_bytes = Address{1} << 17;

struct Save {
  std::uint64_t* saved;
  __device__ std::uint64_t operator()(const Word& word) const {
    saved[word.packed] = word.load();
    return 0;
  }
};

struct Restore {
  const std::uint64_t* saved;
  __device__ std::uint64_t operator()(const Word& word) const {
    word.store(saved[word.packed]);
    return 0;
  }
};

struct Fill {
  std::uint64_t value;
  __device__ std::uint64_t operator()(const Word& word) const {
    word.store(value);
    return 0;
  }
};

struct Digest {
  __device__ std::uint64_t operator()(const Word& word) const {
    return scramble(word.load() * (scramble(word.position + 1) | 1));
  }
};

}  // namespace

ByteTable::ByteTable(std::span<const Bytes> sets) : digests_(sets.size()) {
  std::vector<Piece> pieces;
  for (std::uint32_t set = 0; set < sets.size(); ++set) {
    first_piece_.push_back(pieces.size());
    for (const Lines& lines : sets[set]) {
      for (Address begin = lines.begin; begin < lines.end; begin += piece_bytes) {
        const auto words = static_cast<std::uint32_t>(std::min(piece_bytes, lines.end - begin) / 8);
        pieces.push_back({begin, lines.mask, words_, (begin - sets[set][0].begin) / 8, words, set});
        words_ += words;
      }
    }
  }
  first_piece_.push_back(pieces.size());
  pieces_ = PoolArray<Piece>(pieces.size());
  check(cudaMemcpyAsync(pieces_.data(), pieces.data(), pieces_.bytes(), cudaMemcpyHostToDevice));
  check(cudaMemsetAsync(digests_.data(), 0, digests_.bytes()));
}

void ByteTable::save() {
  saved_ = PoolArray<std::uint64_t>(words_);
  visit_words(pieces(), Save{saved_.data()});
}

void ByteTable::restore_from(const ByteTable& other) const {
  visit_words(pieces(), Restore{other.saved()});
}

void ByteTable::fill(std::uint8_t byte) const {
  visit_words(pieces(), Fill{byte * std::uint64_t{0x0101010101010101}});
}

void ByteTable::note_digests(std::size_t first, std::size_t last) {
  if (first < last) {
    visit_words(pieces().subspan(first_piece_[first], first_piece_[last] - first_piece_[first]),
                Digest(), digests_.data());
  }
}

std::vector<std::uint64_t> ByteTable::take_digests() {
  std::vector<std::uint64_t> taken(digests_.size());
  check(cudaMemcpy(taken.data(), digests_.data(), digests_.bytes(), cudaMemcpyDeviceToHost));
  check(cudaMemsetAsync(digests_.data(), 0, digests_.bytes()));
  return taken;
}

ByteTable table_of(std::span<const Extent> extents) {
  std::vector<Bytes> sets;
  sets.reserve(extents.size());
  for (const Extent& extent : extents) {
    sets.push_back(bytes_of(extent));
  }
  return ByteTable(sets);
}

}  // namespace tailwave
