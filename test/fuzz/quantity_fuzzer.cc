// Links: berth_base
#include <cstdlib>

#include "base/quantity.h"

// The input is two quantities with a space between them.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using berth::Quantity;
  const std::string_view text(data, size);
  const size_t space = text.find(' ');
  const auto a = Quantity::parse(text.substr(0, space));
  const auto b = Quantity::parse(text.substr(space + 1));
  if (!a || !b) return 0;

  if (a->canonical().empty() || a->approximate() * a->sign() < 0) std::abort();
  if (const auto whole = a->integer(); whole && Quantity(*whole) != *a) std::abort();
  if ((*a <=> *b) != (0 <=> (*b <=> *a))) std::abort();
  if (a->width_of_sum(*b) > 10'000) return 0;
  const Quantity difference = *a - *b;
  if (difference + *b != *a || (difference.sign() <=> 0) != (*a <=> *b)) std::abort();
  return 0;
}
