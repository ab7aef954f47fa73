// What users call the values of each setting.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "skerry/nash.hpp"
#include "skerry/services.hpp"

namespace skerry::present {

template <class T>
using Choices = std::vector<std::pair<std::string_view, T>>;

inline Choices<Device> devices() {
  return {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}};
}

inline Choices<Precision> precisions() {
  return {{"double", Precision::f64}, {"single", Precision::f32}};
}

inline Choices<Topology> topologies() {
  return {{"ring", Topology::ring}, {"full", Topology::full}, {"none", Topology::none}};
}

inline Choices<Selection> selections() {
  return {{"knockout", Selection::knockout},
          {"tournament", Selection::tournament},
          {"proportional", Selection::proportional}};
}

inline Choices<Strategies> strategies() {
  return {{"any", Strategies::any}, {"pure", Strategies::pure}, {"mixed", Strategies::mixed}};
}

inline Choices<Method> methods() {
  return {{"auto", Method::automatic}, {"coevolution", Method::coevolution}};
}

inline Choices<Algorithm> algorithms() {
  Choices<Algorithm> all;
  for (const Algorithm algorithm :
       {Algorithm::automatic, Algorithm::genetic, Algorithm::differential, Algorithm::lshade,
        Algorithm::cmaes, Algorithm::random, Algorithm::nsga2, Algorithm::nsga3}) {
    all.emplace_back(name(algorithm), algorithm);
  }
  return all;
}

/// The values of an enumeration up to `last`, by their own names.
template <class T>
Choices<T> all_up_to(T last) {
  Choices<T> all;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    all.emplace_back(name(static_cast<T>(i)), static_cast<T>(i));
  }
  return all;
}

inline Choices<placement::Goal> goals() { return all_up_to(placement::Goal::resilience); }

inline Choices<placement::Objective> objectives() { return all_up_to(placement::Objective::front); }

inline Choices<placement::ServiceMethod> service_methods() {
  return {{"auto", placement::ServiceMethod::automatic}, {"ga", placement::ServiceMethod::genetic}};
}

}  // namespace skerry::present
