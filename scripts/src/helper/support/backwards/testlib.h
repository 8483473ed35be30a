// This stands in for testlib.h, and makes a validator run backwards: where the validator would read
// a value and check its bounds, it chooses a value within those bounds and prints it.
//
// It has the part of testlib's interface that validators use. The real validator checks each result,
// so a difference between the two headers can lose an input, but cannot give an illegal one.
#pragma once
// With this defined, the real header is empty if another header includes it.
#define _TESTLIB_H_

#include "choices.h"
#include "patterns.h"

// Validators rely on testlib to include these.
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <functional>
#include <iterator>
#include <limits>

enum TResult { _ok, _wa, _pe, _fail };

class pattern {
public:
    pattern(const std::string &source) : source(source) {}
    pattern(const char *source) : source(source) {}

    std::string src() const {
        return source;
    }

    // Only the real validator decides this.
    bool matches(const std::string &) const {
        return true;
    }

private:
    std::string source;
};

// A default argument is evaluated where the call is, so `line` is the validator's own line.
#define NAME_AND_LINE const std::string &name = "", int line = __builtin_LINE()

class InStream {
public:
    bool strict = true;

    long long readLong(long long low = LLONG_MIN, long long high = LLONG_MAX, NAME_AND_LINE) {
        long long value = choose(backwards::Kind::Number, low, high, name, line);
        backwards::attempt.print(std::to_string(value));
        return value;
    }

    int readInt(int low = INT_MIN, int high = INT_MAX, NAME_AND_LINE) {
        return int(readLong(low, high, name, line));
    }

    int readInteger(int low = INT_MIN, int high = INT_MAX, NAME_AND_LINE) {
        return readInt(low, high, name, line);
    }

    unsigned long long readUnsignedLong(unsigned long long low = 0, unsigned long long high = ULLONG_MAX, NAME_AND_LINE) {
        return readLong(low, std::min<unsigned long long>(high, LLONG_MAX), name, line);
    }

    double readStrictDouble(double low, double high, int fewest_decimals, int most_decimals, NAME_AND_LINE) {
        const double WIDEST = 1e15;
        int decimals = std::max(fewest_decimals, std::min(most_decimals, 2));
        double scale = std::pow(10.0, decimals);
        long long lowest = (long long)std::ceil(std::max(low * scale, -WIDEST));
        long long highest = (long long)std::floor(std::min(high * scale, WIDEST));
        double value = choose(backwards::Kind::Number, lowest, highest, name, line) / scale;
        char text[64];
        std::snprintf(text, sizeof text, "%.*f", decimals, value);
        backwards::attempt.print(text);
        return value;
    }

    double readDouble(double low = -1e9, double high = 1e9, NAME_AND_LINE) {
        return readStrictDouble(low, high, 1, 2, name, line);
    }

    double readReal(double low = -1e9, double high = 1e9, NAME_AND_LINE) {
        return readDouble(low, high, name, line);
    }

    double readStrictReal(double low, double high, int fewest_decimals, int most_decimals, NAME_AND_LINE) {
        return readStrictDouble(low, high, fewest_decimals, most_decimals, name, line);
    }

    std::string readToken(const pattern &shape = "[^]+", NAME_AND_LINE) {
        std::string plain = plain_name(name);
        std::string text = backwards::TextMaker(site_of(plain, line), plain).make(shape.src());
        backwards::attempt.print(text);
        return text;
    }

    std::string readWord(const pattern &shape = "[^]+", NAME_AND_LINE) {
        return readToken(shape, name, line);
    }

    std::string readLine(const pattern &shape = "[^]+", NAME_AND_LINE) {
        std::string text = readToken(shape, name, line);
        readEoln();
        return text;
    }

    std::string readString(const pattern &shape = "[^]+", NAME_AND_LINE) {
        return readLine(shape, name, line);
    }

    std::vector<int> readInts(int count, int low = INT_MIN, int high = INT_MAX, NAME_AND_LINE) {
        return spaced<int>(count, [&] { return readInt(low, high, name, line); });
    }

    std::vector<int> readIntegers(int count, int low = INT_MIN, int high = INT_MAX, NAME_AND_LINE) {
        return readInts(count, low, high, name, line);
    }

    std::vector<long long> readLongs(int count, long long low = LLONG_MIN, long long high = LLONG_MAX, NAME_AND_LINE) {
        return spaced<long long>(count, [&] { return readLong(low, high, name, line); });
    }

    std::vector<double> readDoubles(int count, double low, double high, NAME_AND_LINE) {
        return spaced<double>(count, [&] { return readDouble(low, high, name, line); });
    }

    std::vector<std::string> readTokens(int count, const pattern &shape = "[^]+", NAME_AND_LINE) {
        return spaced<std::string>(count, [&] { return readToken(shape, name, line); });
    }

    std::vector<std::string> readLines(int count, const pattern &shape = "[^]+", NAME_AND_LINE) {
        std::vector<std::string> lines;
        for (int index = 0; index < count; index++) {
            lines.push_back(readLine(shape, name, line));
        }
        return lines;
    }

    char readChar(char wanted) {
        backwards::attempt.print(wanted);
        return wanted;
    }

    char readChar(NAME_AND_LINE) {
        return readToken("[^]", name, line)[0];
    }

    char readSpace() {
        return readChar(' ');
    }

    void readEoln() {
        readChar('\n');
    }

    // These read nothing, so there is nothing to print.
    void readEof() {}
    void skipBlanks() {}

    // A loop that runs to the end of the input, or of a line, gets a number of rounds.
    bool eof(int line = __builtin_LINE()) {
        long long &rounds = rounds_done[line];
        rounds += 1;
        if (rounds <= choose(backwards::Kind::Rounds, 1, backwards::UNSTATED, "", line)) {
            return false;
        }
        rounds = 0;
        return true;
    }

    bool seekEof(int line = __builtin_LINE()) {
        return eof(line);
    }

    bool eoln(int line = __builtin_LINE()) {
        if (!eof(line)) {
            return false;
        }
        readEoln();
        return true;
    }

    // The macros `ensure` and `ensuref` end here, with or without `inf.` before them.
    void backwards_check(bool holds);

    [[noreturn]] void quitf(TResult, const char *, ...) {
        backwards::attempt.stop("rejected");
    }

private:
    std::map<int, long long> rounds_done;

    // A name such as `a[17]` becomes `a`, so that all the elements are one site.
    static std::string plain_name(const std::string &name) {
        size_t length = 0;
        while (length < name.size() && (std::isalpha((unsigned char)name[length]) || name[length] == '_')) {
            length += 1;
        }
        return name.substr(0, length);
    }

    // The name tells apart two reads on one line, and the callers of one function that reads.
    static backwards::SiteId site_of(const std::string &plain, int line) {
        const backwards::SiteId NAMES = 9973;
        backwards::SiteId hash = 0;
        for (char letter : plain) {
            hash = (hash * 131 + (unsigned char)letter) % NAMES;
        }
        return (line * NAMES + hash) * backwards::PARTS;
    }

    static long long choose(backwards::Kind kind, long long low, long long high, const std::string &name, int line) {
        std::string plain = plain_name(name);
        return backwards::attempt.choose(site_of(plain, line), kind, low, high, plain);
    }

    template <class Item, class Read>
    std::vector<Item> spaced(int count, Read read) {
        std::vector<Item> items;
        for (int index = 0; index < count; index++) {
            if (index > 0) {
                readSpace();
            }
            items.push_back(read());
        }
        return items;
    }
};

#undef NAME_AND_LINE

static InStream inf;

inline void backwards_check(bool holds) {
    if (holds) {
        backwards::attempt.pass_check();
    } else {
        backwards::attempt.fail_check();
    }
}

inline void InStream::backwards_check(bool holds) {
    ::backwards_check(holds);
}

// The message is left out, because nobody reads it and making it is slow.
#define ensure(condition) backwards_check(static_cast<bool>(condition))
#define ensuref(condition, ...) backwards_check(static_cast<bool>(condition))

[[noreturn]] inline void quitf(TResult, const char *, ...) {
    backwards::attempt.stop("rejected");
}

[[noreturn]] inline void quit(TResult, const std::string &) {
    backwards::attempt.stop("rejected");
}

inline void registerValidation(int = 0, char ** = nullptr) {
    for (int signal : {SIGABRT, SIGFPE, SIGSEGV}) {
        std::signal(signal, backwards::reject_on_signal);
    }
}

// These only change testlib's messages.
inline void setTestCase(int) {}
inline void unsetTestCase() {}

inline std::string format(const char *form, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, form);
    std::vsnprintf(text, sizeof text, form, arguments);
    va_end(arguments);
    return text;
}

template <class Value>
std::string vtos(const Value &value) {
    std::ostringstream text;
    text << value;
    return text.str();
}

template <class Value>
std::string toString(const Value &value) {
    return vtos(value);
}

inline std::vector<std::string> split(const std::string &text, char separator) {
    std::vector<std::string> parts(1);
    for (char letter : text) {
        if (letter == separator) {
            parts.emplace_back();
        } else {
            parts.back() += letter;
        }
    }
    return parts;
}
