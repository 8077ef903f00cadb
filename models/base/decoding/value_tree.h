#pragma once

#include <QByteArray>
#include <QList>

namespace scoreline::inline base {

inline constexpr qsizetype maxDecodedValues = 250'000;
/// Containers and encodings count alike.
inline constexpr qsizetype maxDecodedDepth = 100;

/// The values of one document, in any format. Several parents may share a node, and a node may contain
/// itself.
class ValueTree {
public:
    /// A Literal is a number, `true`, `false` or `null`. A String holds any bytes.
    enum class Kind { Literal, String, List, Map };

    struct Node {
        Kind kind = Kind::Literal;
        QByteArray bytes;
        /// A map has keys and values in turn.
        QList<qsizetype> children;
    };

    /// Adds a node that has no parent yet, and returns its index.
    qsizetype add(Kind kind, QByteArray bytes = {}, QList<qsizetype> children = {});

    // For a parser that meets values in their order. Each returns false once a limit is reached.
    bool append(Kind kind, QByteArray bytes);
    bool appendNumber(double number) { return append(Kind::Literal, literalOf(number)); }
    bool open(Kind kind);
    bool close();

    /// Writes an infinity and NaN as Python's JSON does.
    static QByteArray literalOf(double number);

    [[nodiscard]] bool isOverLimit() const { return m_isTooDeep || nodes.size() > maxDecodedValues; }

    QList<Node> nodes;
    qsizetype root = 0;
    /// False if it has values that JSON lacks, such as objects of a class.
    bool isPlain = true;

private:
    QList<qsizetype> m_open;
    bool m_isTooDeep = false;
};

// Each parser returns true only if the bytes are exactly one document. None of them runs or creates anything
// that the document names.

bool parseJson(QByteArrayView bytes, ValueTree& tree);
bool parseMessagePack(QByteArrayView bytes, ValueTree& tree);
bool parseCbor(QByteArrayView bytes, ValueTree& tree);
/// A message becomes a map by field number. Nested messages stay strings.
bool parseProtobuf(QByteArrayView bytes, ValueTree& tree);
bool parsePickle(QByteArrayView bytes, ValueTree& tree);
bool parsePhp(QByteArrayView bytes, ValueTree& tree);

} // namespace scoreline::inline base
