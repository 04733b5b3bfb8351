#pragma once

#include <string>

#include "controller/inspect/api.h"

// Answers as HTML pages, to attach to a review. A long table shows its start, and counts the rest.
namespace berth::client {

std::string explanation_page(const api::Explanation& explanation);
std::string forecast_page(const api::Forecast& forecast);

}  // namespace berth::client
