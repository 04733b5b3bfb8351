#pragma once

namespace berth::client {

// Sets malloc up for a process that loads a whole hub, answers once and ends. Page faults would
// otherwise take a quarter of its time.
void prepare_heap_for_a_hub();

}  // namespace berth::client
