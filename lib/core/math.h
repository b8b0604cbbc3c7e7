#pragma once

#include <complex>
#include <span>

/// Functions that round alike on every CPU, which glibc's do not: it picks their code by instruction set.
namespace ergodic::reproducible {

double exp(double x);
double log(double x);
double log1p(double x);
double expm1(double x);
double log2(double x);
double log10(double x);
double erf(double x);
double erfc(double x);
double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);
double log_gamma(double x);
double pow(double x, double y);
double atan2(double y, double x);

/// exp(i pi x)
std::complex<double> half_turns(double x);

// The same bits for many at once. `results` may be the arguments.
void exp(std::span<const double> x, double* results);
void log(std::span<const double> x, double* results);
void log1p(std::span<const double> x, double* results);

}  // namespace ergodic::reproducible
