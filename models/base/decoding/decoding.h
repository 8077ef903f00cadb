#pragma once

#include "models/base/decoding/value_tree.h"

#include <QStringList>

namespace scoreline::inline base {

/// The limit for what one value decompresses to, and for its decoded text.
inline constexpr qsizetype maxDecodedBytes = qsizetype{8} * 1024 * 1024;

/// A stored value with every encoding removed that Scoreline recognises, also those inside its strings.
struct Decoded {
    enum class Form { Text, Json, Bytes };

    /// False if `content` says no more than the stored value.
    [[nodiscard]] bool wasEncoded() const;
    /// "zlib › pickle", "JSON with base64 inside", "text"
    [[nodiscard]] QString formatText() const;

    Form form = Form::Text;
    /// Any structured format becomes compact JSON. After a refusal it is the stored value.
    QByteArray content;
    /// From the outside in.
    QStringList formats;
    /// Those that were found in its strings.
    QStringList innerFormats;
    /// Why decoding was given up, as a sentence.
    QString refusal;
};

Decoded decode(const QByteArray& stored);

/// A quick test. If it is false, decode() finds no text that the stored value does not show.
bool mayBeEncoded(QByteArrayView stored);

/// Valid UTF-8 with no control characters but white space and a terminal's escape.
bool isReadableText(QByteArrayView bytes);

/// One node as compact JSON, with its strings left as they are. nullopt if that exceeds the limits.
std::optional<QByteArray> jsonOf(const ValueTree& tree, qsizetype node);

} // namespace scoreline::inline base
