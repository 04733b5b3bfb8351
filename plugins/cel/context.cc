#include "plugins/cel/context.h"

namespace berth::cel {

void Context::stop(Verdict verdict) {
  switch (verdict) {
    case Verdict::kOutOfWork:
      work_left_ = 0;
      throw Stop{verdict, "the expression takes too long"};
    case Verdict::kOutOfMemory:
      throw Stop{verdict, "the expression needs too much memory"};
    default:
      throw Stop{verdict, "the cost limit of 1,000,000 was passed"};
  }
}

}  // namespace berth::cel
