// Makes a text that matches one of testlib's patterns, such as `[a-z]{1,10}` or `YES|NO`.
#pragma once

#include "choices.h"

namespace backwards {

// One read has several sites. Each adds one of these numbers to the read's own.
const SiteId LETTER_PART = 1;
const SiteId OPTION_PART = 2;
const SiteId ALPHABET_PART = 3;
const SiteId FIRST_LENGTH_PART = 4;
const SiteId PARTS = 100;

// A pattern that allows nearly any letter is narrowed to one of these. Later checks often demand one.
const char *const ALPHABETS[] = {
    "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "123456789", "01", "()", ".#"
};

struct Pattern;

// A set of letters or a group in parentheses, and how often it is repeated.
struct Piece {
    std::string letters;
    // If this is true, `letters` are the ones that must not come.
    bool is_negated = false;
    // This holds one pattern if the piece is a group.
    std::vector<Pattern> group;
    Number fewest = 1;
    Number most = 1;
};

struct Pattern {
    // `|` separates the options.
    std::vector<std::vector<Piece>> options;
};

class PatternParser {
public:
    explicit PatternParser(const std::string &source) : source(source) {}

    Pattern parse() {
        Pattern pattern;
        pattern.options.emplace_back();
        while (place < source.size() && !take(')')) {
            if (take('|')) {
                pattern.options.emplace_back();
            } else if (!take(' ')) {
                Piece piece = parse_piece();
                parse_repetition(piece);
                pattern.options.back().push_back(piece);
            }
        }
        return pattern;
    }

private:
    std::string source;
    size_t place = 0;

    bool take(char wanted) {
        if (place >= source.size() || source[place] != wanted) {
            return false;
        }
        place += 1;
        return true;
    }

    char take_letter() {
        take('\\');
        return place < source.size() ? source[place++] : '\\';
    }

    Piece parse_piece() {
        Piece piece;
        if (take('(')) {
            piece.group.push_back(parse());
        } else if (take('[')) {
            piece.is_negated = take('^');
            piece.letters = parse_set();
        } else {
            piece.letters = std::string(1, take_letter());
        }
        return piece;
    }

    std::string parse_set() {
        std::set<char> letters;
        while (place < source.size() && !take(']')) {
            // testlib ignores a space in a pattern unless it is escaped.
            if (take(' ')) {
                continue;
            }
            int first = take_letter();
            int last = first;
            if (source.compare(place, 2, "-]") != 0 && take('-')) {
                last = take_letter();
            }
            for (int letter = first; letter <= last; letter++) {
                letters.insert(char(letter));
            }
        }
        return std::string(letters.begin(), letters.end());
    }

    void parse_repetition(Piece &piece) {
        if (take('?')) {
            piece.fewest = 0;
        } else if (take('*')) {
            piece.fewest = 0;
            piece.most = UNSTATED;
        } else if (take('+')) {
            piece.most = UNSTATED;
        } else if (take('{')) {
            piece.fewest = parse_number();
            piece.most = take(',') ? parse_number() : piece.fewest;
            take('}');
        }
    }

    Number parse_number() {
        size_t length = 0;
        Number number = std::stoll(source.substr(place), &length);
        place += length;
        return number;
    }
};

class TextMaker {
public:
    TextMaker(SiteId read, const std::string &name) : read(read), name(name) {}

    std::string make(const std::string &source) {
        static std::map<std::string, Pattern> parsed;
        if (parsed.count(source) == 0) {
            parsed[source] = PatternParser(source).parse();
        }
        append(parsed[source]);
        return text;
    }

private:
    SiteId read;
    std::string name;
    std::string text;

    size_t choose_index(SiteId part, Kind kind, size_t count) {
        return count == 1 ? 0 : attempt.choose(read + part, kind, 0, Number(count) - 1, name);
    }

    void append(const Pattern &pattern) {
        size_t option = choose_index(OPTION_PART, Kind::Option, pattern.options.size());
        SiteId length_part = FIRST_LENGTH_PART;
        for (const Piece &piece : pattern.options[option]) {
            Number length = piece.fewest;
            if (piece.fewest != piece.most) {
                SiteId site = read + std::min(length_part, PARTS - 1);
                length = attempt.choose(site, Kind::Length, piece.fewest, piece.most, name);
                length_part += 1;
            }
            append(piece, length);
        }
    }

    void append(const Piece &piece, Number length) {
        std::string letters = piece.is_negated ? alphabet_without(piece.letters) : piece.letters;
        for (Number count = 0; count < length; count++) {
            if (piece.group.empty()) {
                text += letters[choose_index(LETTER_PART, Kind::Letter, letters.size())];
            } else {
                append(piece.group[0]);
            }
        }
    }

    std::string alphabet_without(const std::string &forbidden) {
        size_t count = sizeof(ALPHABETS) / sizeof(ALPHABETS[0]);
        std::string letters;
        for (char letter : std::string(ALPHABETS[choose_index(ALPHABET_PART, Kind::Option, count)])) {
            if (forbidden.find(letter) == std::string::npos) {
                letters += letter;
            }
        }
        return letters;
    }
};

}  // namespace backwards
