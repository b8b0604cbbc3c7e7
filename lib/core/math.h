#pragma once

#include <complex>

/// Functions that round alike on every CPU, which glibc's do not: it picks their code by instruction set.
namespace ergodic::reproducible {

double exp(double x);
double log(double x);
double log1p(double x);
double pow(double x, double y);
double log_gamma(double x);

/// exp(i pi x)
std::complex<double> half_turns(double x);

}  // namespace ergodic::reproducible
