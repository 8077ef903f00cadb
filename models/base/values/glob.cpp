#include "models/base/values/glob.h"

#include <algorithm>

namespace scoreline::inline base {
namespace {

struct Step {
    bool matches;
    qsizetype next;
};

Step matchClass(QByteArrayView glob, qsizetype at, unsigned char byte)
{
    const auto globByte = [&](qsizetype index) { return static_cast<unsigned char>(glob[index]); };
    const bool negated = at < glob.size() && glob[at] == '^';
    bool found = false;
    for (at += negated ? 1 : 0; at < glob.size() && glob[at] != ']'; ++at) {
        if (glob[at] == '\\' && at + 1 < glob.size()) {
            found |= globByte(++at) == byte;
        } else if (at + 2 < glob.size() && glob[at + 1] == '-') {
            found |= byte >= std::min(globByte(at), globByte(at + 2)) &&
                     byte <= std::max(globByte(at), globByte(at + 2));
            at += 2;
        } else {
            found |= globByte(at) == byte;
        }
    }
    return {found != negated, std::min(at + 1, glob.size())};
}

Step matchOneByte(QByteArrayView glob, qsizetype at, char byte)
{
    if (at == glob.size()) {
        return {false, at};
    }
    if (glob[at] == '[') {
        return matchClass(glob, at + 1, static_cast<unsigned char>(byte));
    }
    if (glob[at] == '\\' && at + 1 < glob.size()) {
        return {glob[at + 1] == byte, at + 2};
    }
    return {glob[at] == '?' || glob[at] == byte, at + 1};
}

} // namespace

bool globMatches(QByteArrayView glob, QByteArrayView bytes)
{
    // Only the latest star is ever retried, which keeps the work quadratic at worst.
    qsizetype globAt = 0;
    qsizetype afterStar = -1;
    qsizetype starEnd = 0;
    for (qsizetype at = 0; at < bytes.size();) {
        if (globAt < glob.size() && glob[globAt] == '*') {
            afterStar = ++globAt;
            starEnd = at;
        } else if (const Step step = matchOneByte(glob, globAt, bytes[at]); step.matches) {
            globAt = step.next;
            ++at;
        } else if (afterStar >= 0) {
            globAt = afterStar;
            at = ++starEnd;
        } else {
            return false;
        }
    }
    return std::all_of(glob.begin() + globAt, glob.end(), [](char byte) { return byte == '*'; });
}

QByteArray globForLiteral(const QByteArray& bytes)
{
    QByteArray glob;
    for (const char byte : bytes) {
        if (QByteArrayView("*?[]\\").contains(byte)) {
            glob += '\\';
        }
        glob += byte;
    }
    return glob;
}

} // namespace scoreline::inline base
