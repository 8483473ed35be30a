// Chooses the values that a validator reads, and prints them. One run of the program is one attempt.
//
// A site is a place in the validator that reads. Standard input gives each site its habit, in the
// format that `stress/backwards/habits.rs` writes. The input goes to standard output, and a report on
// the sites to standard error, which `stress/backwards/attempt.rs` reads.
#pragma once

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace backwards {

using Number = long long;
// This counts from the low end of a range, and can hold the width of any range.
using Offset = unsigned long long;
using SiteId = long long;

// This is the upper bound of a length or a count for which the validator states none.
const Number UNSTATED = 2000000;
// A range of this width holds values, and not the numbers of nodes.
const Offset WIDE_RANGE = 5000000;
// The site that says how many rounds come before the line that ends the input.
const SiteId ROUNDS_BEFORE_ENDING = 0;

enum class Kind { Number, Length, Letter, Option, Rounds };

// The order is that of `HABIT_NAMES`.
enum class HabitName {
    Highest, Lowest, Middle, Rising, Falling, Alternating, Random, Shuffled, Sparse, Matrix,
    Next, Below, Above, Copy, Fixed, Size, Path, Star, Graph
};
const char *const HABIT_NAMES[] = {
    "highest", "lowest", "middle", "rising", "falling", "alternating", "random", "shuffled", "sparse", "matrix",
    "next", "below", "above", "copy", "fixed", "size", "path", "star", "graph"
};

struct Habit {
    HabitName name = HabitName::Lowest;
    Number argument = 0;
};

// Makes every bit of the result depend on every bit of `bits`, as the generator SplitMix64 does.
inline Offset mixed(Offset bits) {
    bits += 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
}

// Brings `number` into the range from 0 to `most`.
inline Offset wrapped(Offset number, Offset most) {
    return most + 1 == 0 ? number : number % (most + 1);
}

inline Number clamped(Number number, Number low, Number high) {
    return std::max(low, std::min(number, high));
}

// Two offsets in the same range. The first is the lower one.
struct Edge {
    Offset from;
    Offset to;
};

// What a site remembers within one test case.
struct Memory {
    Offset reads = 0;
    // These are the site's row and column, if its values are laid out as a table.
    Offset row = 0;
    Offset column = 0;
    std::set<std::pair<Offset, Offset>> edges;
    Edge edge = {0, 0};
};

struct Site {
    SiteId id = 0;
    Kind kind = Kind::Number;
    std::string name;
    Habit habit;
    // The sites are counted in the order of their first reads.
    size_t order = 0;
    // These describe the first read.
    Number low = 0;
    Number high = 0;
    Offset place_in_line = 0;
    Number highest_value = 0;
    // These describe the latest read.
    Number value = 0;
    Offset time = 0;
    Offset line = 0;
    Offset reads = 0;
    Memory memory;

    // Each site has its own random numbers, so that a new habit of one site changes no other site.
    Offset random(Offset most) {
        random_draws += 1;
        return wrapped(mixed(mixed(id) + random_draws), most);
    }

    // Gives each offset once, in an order that looks random. Each step can be undone, so it shuffles
    // the numbers up to `mask`. The steps are repeated until the result is in the range.
    Offset next_shuffled(Offset most) const {
        int bits = 64 - __builtin_clzll(most | 1);
        Offset mask = ~0ULL >> (64 - bits);
        Offset offset = wrapped(memory.reads, most);
        do {
            for (Offset step = 0; step < 3; step++) {
                offset = (offset * 0x9e3779b97f4a7c15ULL + mixed(id + step)) & mask;
                offset ^= offset >> (bits / 2 + 1);
            }
        } while (offset > most);
        return offset;
    }

    // The first edges make a tree on the range, and no edge comes twice while there are others.
    Edge next_edge(Offset most) {
        Edge &edge = memory.edge;
        if (habit.name == HabitName::Graph) {
            return next_random_edge(most);
        }
        if (memory.reads == 0) {
            edge = {0, 1};
        } else if (edge.to < most) {
            edge = {habit.name == HabitName::Path ? edge.from + 1 : edge.from, edge.to + 1};
        } else if (habit.name == HabitName::Path) {
            edge = {0, edge.to - edge.from + 1};
        } else {
            edge = {edge.from + 1, edge.from + 2};
        }
        if (edge.to > most) {
            edge = {0, 1};
        }
        return edge;
    }

private:
    Offset random_draws = 0;

    Edge next_random_edge(Offset most) {
        bool is_graph = most < WIDE_RANGE;
        if (is_graph && memory.edges.size() == most * (most + 1) / 2) {
            memory.edges.clear();
        }
        while (true) {
            Offset to = memory.reads + 1;
            Offset from = random(memory.reads);
            if (memory.reads >= most || !is_graph) {
                to = random(most);
                from = random(most);
            }
            if (from < to && memory.edges.insert({from, to}).second) {
                return {from, to};
            }
        }
    }
};

class Attempt {
public:
    // Reads the habits.
    Attempt() {
        std::cin >> enforces_checks >> most_bytes >> ending_site >> ending_value;
        usual_habit = read_habit();
        std::cin >> usual_size;
        SiteId id;
        while (std::cin >> id) {
            habits[id] = read_habit();
        }
        if (ending_site != 0) {
            rounds = choose(ROUNDS_BEFORE_ENDING, Kind::Rounds, 1, UNSTATED, "");
        }
    }

    // The validator has come to its end.
    ~Attempt() {
        std::cout << text << std::flush;
        write_report(std::cout ? "finished" : "unwritten");
    }

    // Ends the program at once, so that the destructor does not run.
    [[noreturn]] void stop(const char *outcome) {
        write_report(outcome);
        std::_Exit(0);
    }

    // A survey ignores the checks, in order to reach every site.
    void fail_check() {
        if (enforces_checks) {
            stop("rejected");
        }
    }

    void pass_check() {
        progress += 1;
    }

    void print(char letter) {
        text += letter;
        if (letter == ' ') {
            place_in_line += 1;
        } else if (letter == '\n') {
            line += 1;
            place_in_line = 0;
            has_second_end = false;
        }
        if (text.size() > most_bytes) {
            stop("too-large");
        }
    }

    void print(const std::string &letters) {
        for (char letter : letters) {
            print(letter);
        }
    }

    Number choose(SiteId id, Kind kind, Number low, Number high, const std::string &name) {
        Site &site = find_site(id, kind, low, high, name);
        if (low > high) {
            stop("rejected");
        }
        if (site.memory.reads > 0 && site.line != line) {
            site.memory.row += 1;
            site.memory.column = 0;
        }
        if (id == ending_site && kind == Kind::Number && Number(site.reads) >= rounds) {
            is_ending = true;
        }
        Number value = is_ending ? clamped(ending_value, low, high) : value_for(site, low, high);
        site.highest_value = site.reads == 0 ? value : std::max(site.highest_value, value);
        site.value = value;
        site.line = line;
        site.reads += 1;
        site.memory.reads += 1;
        site.memory.column += 1;
        progress += 1;
        site.time = progress;
        if (kind == Kind::Number) {
            previous_number = value;
            if (site.habit.name == HabitName::Size) {
                forget_sites_after(site);
            }
        }
        return value;
    }

private:
    bool enforces_checks = true;
    size_t most_bytes = 0;
    Habit usual_habit;
    Number usual_size = 0;
    std::map<SiteId, Habit> habits;

    // Many inputs end with a line such as `0 0`. After `rounds` reads of this site, that line begins.
    SiteId ending_site = 0;
    Number ending_value = 0;
    Number rounds = 0;
    bool is_ending = false;

    std::string text;
    Offset line = 0;
    Offset place_in_line = 0;
    // This counts the reads and the checks that have passed.
    Offset progress = 0;
    std::map<SiteId, Site> sites;
    Number previous_number = 0;
    // After the first end of an edge, the next number on the line is its second end.
    bool has_second_end = false;
    Number second_end = 0;

    static Habit read_habit() {
        std::string name;
        Habit habit;
        std::cin >> name >> habit.argument;
        const char *const *found = std::find(std::begin(HABIT_NAMES), std::end(HABIT_NAMES), name);
        habit.name = HabitName(found - HABIT_NAMES);
        return habit;
    }

    Site &find_site(SiteId id, Kind kind, Number low, Number high, const std::string &name) {
        std::map<SiteId, Site>::iterator known = sites.find(id);
        if (known != sites.end()) {
            return known->second;
        }
        Site &site = sites[id];
        site.id = id;
        site.kind = kind;
        site.name = name;
        site.order = sites.size();
        site.low = low;
        site.high = high;
        site.place_in_line = place_in_line;
        if (habits.count(id) != 0) {
            site.habit = habits[id];
        } else if (kind == Kind::Length || kind == Kind::Rounds) {
            site.habit = {HabitName::Size, usual_size};
        } else {
            site.habit = usual_habit;
        }
        return site;
    }

    // A size starts a new test case or list, in which rising values and edges start again.
    void forget_sites_after(const Site &size) {
        for (std::pair<const SiteId, Site> &entry : sites) {
            if (entry.second.order > size.order && entry.second.memory.reads > 0) {
                entry.second.memory = Memory();
            }
        }
    }

    Number value_for(Site &site, Number low, Number high) {
        if (has_second_end && site.kind == Kind::Number) {
            has_second_end = false;
            return clamped(second_end, low, high);
        }
        Offset most = Offset(high) - Offset(low);
        Offset reads = site.memory.reads;
        Number previous = clamped(previous_number, low, high);
        switch (site.habit.name) {
        case HabitName::Highest:
            return high;
        case HabitName::Lowest:
            return low;
        case HabitName::Middle:
            return low + most / 2;
        case HabitName::Rising:
            return low + wrapped(reads, most);
        case HabitName::Falling:
            return high - wrapped(reads, most);
        case HabitName::Alternating:
            return reads % 2 == 0 ? low : high;
        case HabitName::Random:
            // A rare repetition in a wide range would test nothing, and may fail a check at the very end.
            return low + (most < WIDE_RANGE ? site.random(most) : site.next_shuffled(most));
        case HabitName::Shuffled:
            return low + site.next_shuffled(most);
        case HabitName::Sparse:
            return sparse_value(reads, low, high, clamped(site.habit.argument, low, high));
        case HabitName::Matrix:
            return matrix_value(site.memory, low, high);
        case HabitName::Next:
            return previous < high ? previous + 1 : low;
        case HabitName::Below:
            return previous > low ? low + site.random(Offset(previous) - low - 1) : low;
        case HabitName::Above:
            return previous < high ? high - site.random(Offset(high) - previous - 1) : high;
        case HabitName::Copy:
            return clamped(sites.count(site.habit.argument) ? sites[site.habit.argument].value : low, low, high);
        case HabitName::Fixed:
        case HabitName::Size:
            return clamped(site.habit.argument, low, high);
        case HabitName::Path:
        case HabitName::Star:
        case HabitName::Graph:
            break;
        }
        if (most == 0) {
            return low;
        }
        Edge edge = site.next_edge(most);
        has_second_end = true;
        second_end = low + edge.to;
        return low + edge.from;
    }

    // Gives a few other values once each, and then only `filler`. That is an open grid with one start.
    static Number sparse_value(Offset reads, Number low, Number high, Number filler) {
        const Offset MOST_OTHERS = 9;
        if (reads >= std::min(MOST_OTHERS, Offset(high) - Offset(low))) {
            return filler;
        }
        Number other = high - Number(reads);
        return other > filler ? other : other - 1;
    }

    // Gives a symmetric table with zeros on its diagonal, as a table of distances is.
    static Number matrix_value(const Memory &memory, Number low, Number high) {
        if (memory.row == memory.column) {
            return clamped(0, low, high);
        }
        Number least = clamped(1, low, high);
        Offset cell = mixed(std::min(memory.row, memory.column)) + std::max(memory.row, memory.column);
        return least + wrapped(mixed(cell), Offset(high) - Offset(least));
    }

    void write_report(const char *outcome) {
        const char *const KIND_NAMES[] = {"number", "length", "letter", "option", "rounds"};
        std::vector<const Site *> in_order(sites.size());
        for (const std::pair<const SiteId, Site> &entry : sites) {
            in_order[entry.second.order - 1] = &entry.second;
        }
        std::ostringstream report;
        report << "{\"outcome\": \"" << outcome << "\", \"progress\": " << progress
               << ", \"bytes\": " << text.size() << ", \"sites\": [";
        for (const Site *site : in_order) {
            report << (site->order == 1 ? "" : ", ") << "{\"id\": " << site->id
                   << ", \"kind\": \"" << KIND_NAMES[int(site->kind)] << "\", \"name\": \"" << site->name
                   << "\", \"low\": " << site->low << ", \"high\": " << site->high
                   << ", \"highest_value\": " << site->highest_value
                   << ", \"place_in_line\": " << site->place_in_line
                   << ", \"reads\": " << site->reads << ", \"time\": " << site->time << "}";
        }
        std::cerr << "\n" << report.str() << "]}" << std::endl;
    }
};

static Attempt attempt;

// A failed `assert`, an exception or a crash counts as a failed check.
inline void reject_on_signal(int) {
    attempt.stop("rejected");
}

}  // namespace backwards
