// Accepted code is written for the judges' GCC. This adds what other compilers and versions lack.
#pragma once

// From GCC 16, <bits/stdc++.h> leaves this out. Any header also says which library is in use.
#include <cassert>
#include <cstddef>

#ifdef _LIBCPP_VERSION
#include <algorithm>
#include <numeric>

namespace std {

// Newer versions of libc++ have no `__gcd`, and older ones have one that takes only unsigned numbers.
template <class Integer>
constexpr Integer gcd_as_in_gcc(Integer first, Integer second) {
    return second == 0 ? first : gcd_as_in_gcc<Integer>(second, first % second);
}

template <class Integer>
constexpr Integer __lg(Integer number) {
    return 63 - __builtin_clzll(number);
}

}  // namespace std

#define __gcd gcd_as_in_gcc
#endif
