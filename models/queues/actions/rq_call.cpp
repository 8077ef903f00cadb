#include "models/queues/actions/rq_call.h"

#include "models/base/decoding/compression.h"
#include "models/base/decoding/decoding.h"
#include "models/base/values/raw_json.h"

#include <QRegularExpression>
#include <QtEndian>

namespace scoreline::queues {
namespace {

using TreeNode = ValueTree::Node;
using TreeKind = ValueTree::Kind;

constexpr qsizetype maxDescribedArgument = 75;

bool isPythonInteger(const QByteArray& literal)
{
    return std::ranges::all_of(literal,
                               [](char byte) { return byte == '-' || (byte >= '0' && byte <= '9'); });
}

QByteArray pickledText(const QByteArray& text)
{
    QByteArray length(4, '\0');
    qToLittleEndian(static_cast<quint32>(text.size()), length.data());
    return 'X' + length + text;
}

/// Protocol 2, with the opcodes that take a number as text.
QByteArray pickled(const ValueTree& tree, qsizetype index, char containerEnd = 0)
{
    static const QHash<QByteArray, QByteArray> constants{{"null", "N"}, {"true", "\x88"}, {"false", "\x89"}};
    const TreeNode& node = tree.nodes[index];
    if (node.kind == TreeKind::String) {
        return pickledText(node.bytes);
    }
    if (node.kind == TreeKind::Literal) {
        return constants.value(node.bytes, (isPythonInteger(node.bytes) ? 'L' : 'F') + node.bytes + '\n');
    }
    const char usualEnd = node.kind == TreeKind::Map ? 'd' : 'l';
    return '(' + mapped(node.children, [&](qsizetype child) { return pickled(tree, child); }).join() +
           (containerEnd != 0 ? containerEnd : usualEnd);
}

QByteArray reprOf(const ValueTree& tree, qsizetype index)
{
    static const QHash<QByteArray, QByteArray> constants{
        {"null", "None"}, {"true", "True"}, {"false", "False"}};
    const TreeNode& node = tree.nodes[index];
    if (node.kind == TreeKind::Literal) {
        return constants.value(node.bytes, node.bytes);
    }
    if (node.kind == TreeKind::String) {
        const QByteArray escaped = quotedJson(node.bytes).sliced(1).chopped(1).replace("\\\"", "\"");
        return node.bytes.contains('\'') && !node.bytes.contains('"')
                   ? '"' + escaped + '"'
                   : '\'' + QByteArray(escaped).replace('\'', "\\'") + '\'';
    }
    const bool isMap = node.kind == TreeKind::Map;
    QByteArray text;
    for (qsizetype place = 0; place < node.children.size(); ++place) {
        text += (isMap && place % 2 == 1 ? ": " : ", ") + reprOf(tree, node.children[place]);
    }
    return (isMap ? '{' : '[') + text.mid(2) + (isMap ? '}' : ']');
}

QByteArray descriptionOfCall(const QByteArray& function, const ValueTree& positional, const ValueTree& named)
{
    const auto shortened = [](const ValueTree& tree, qsizetype index) {
        const QString text = QString::fromUtf8(reprOf(tree, index));
        return (text.size() > maxDescribedArgument ? text.first(maxDescribedArgument) + "..." : text)
            .toUtf8();
    };
    QByteArrayList keywords;
    const QList<qsizetype>& entries = named.nodes.first().children;
    for (qsizetype place = 0; place < entries.size(); place += 2) {
        keywords << named.nodes[entries[place]].bytes + '=' + shortened(named, entries[place + 1]);
    }
    std::ranges::sort(keywords);
    const QByteArrayList arguments = mapped(positional.nodes.first().children,
                                            [&](qsizetype child) { return shortened(positional, child); });
    return function + '(' + (arguments + keywords).join(", ") + ')';
}

QByteArray inflatedCall(const QByteArray& data)
{
    const std::optional<Decompressed> inflated = decompressFrame(data, maxDecodedBytes);
    return inflated ? inflated->bytes : data;
}

/// True if the values inside survive a trip through JSON. The pickle's reader marks a tuple or a set.
bool holdsOnlyJson(const ValueTree& tree, const QList<qsizetype>& allowedTuples)
{
    for (qsizetype index = 0; index < tree.nodes.size(); ++index) {
        const TreeNode& node = tree.nodes[index];
        if (node.kind == TreeKind::List && !node.bytes.isEmpty() && !allowedTuples.contains(index)) {
            return false;
        }
        for (qsizetype place = 0; node.kind == TreeKind::Map && place < node.children.size(); place += 2) {
            if (tree.nodes[node.children[place]].kind != TreeKind::String) {
                return false;
            }
        }
    }
    return tree.isPlain;
}

} // namespace

Result<StoredRqCall> storeRqCall(const RqCall& call)
{
    static const QRegularExpression dottedName(R"(^\w+(\.\w+)+\z)",
                                               QRegularExpression::UseUnicodePropertiesOption);
    if (!QString::fromUtf8(call.function).contains(dottedName)) {
        return fail(ErrorKind::BadInput,
                    tr("An RQ job's name is its function with its module, such as app.tasks.send."));
    }
    const RawJson object(call.arguments);
    const QByteArray list = object.isObject() ? object.raw("args") : call.arguments;
    const QByteArray positionalJson = list.isEmpty() ? "[]" : list;
    const QByteArray namedJson = object.raw("kwargs").isEmpty() ? "{}" : object.raw("kwargs");
    const auto isOther = [](const RawJson::Field& field) {
        return field.name != "args" && field.name != "kwargs";
    };
    ValueTree positional;
    ValueTree named;
    if (std::ranges::any_of(object.fields(), isOther) || !positionalJson.startsWith('[') ||
        !namedJson.startsWith('{') || !parseJson(positionalJson, positional) ||
        !parseJson(namedJson, named)) {
        return fail(ErrorKind::BadInput, tr("An RQ job's payload is the list of its arguments."),
                    tr("Put it in square brackets, or write {\"args\": […], \"kwargs\": {…}}."));
    }
    const QByteArray serialized =
        call.isJson ? '[' + quotedJson(call.function) + ",null," + positionalJson + ',' + namedJson + ']'
                    : "\x80\x02(" + pickledText(call.function) + 'N' + pickled(positional, 0, 't') +
                          pickled(named, 0) + "t.";
    return StoredRqCall{zlibCompressed(serialized), descriptionOfCall(call.function, positional, named)};
}

Result<RqCall> readRqCall(const QByteArray& data)
{
    enum Part { Function, Instance, Positional, Named, PartCount };
    const bool isJson = isJsonRqCall(data);
    const QByteArray serialized = inflatedCall(data);
    ValueTree tree;
    if (!(isJson ? parseJson(serialized, tree) : parsePickle(serialized, tree)) ||
        tree.nodes[tree.root].children.size() != PartCount) {
        return fail(ErrorKind::BadInput, tr("This job's data is neither a pickle nor JSON."));
    }
    const QList<qsizetype> parts = tree.nodes[tree.root].children;
    const std::optional<QByteArray> positional = jsonOf(tree, parts[Positional]);
    const std::optional<QByteArray> named = jsonOf(tree, parts[Named]);
    if (!holdsOnlyJson(tree, {tree.root, parts[Positional]}) || !positional || !named) {
        return fail(ErrorKind::BadInput,
                    tr("This job's arguments hold Python values that JSON lacks, so a copy would differ."),
                    tr("Retry it as it is, or enqueue it from Python."));
    }
    return RqCall{tree.nodes[parts[Function]].bytes,
                  "{\"args\":" + *positional + ",\"kwargs\":" + *named + '}', isJson};
}

bool isJsonRqCall(const QByteArray& data)
{
    return inflatedCall(data).startsWith('[');
}

QByteArray zlibCompressed(const QByteArray& bytes)
{
    // qCompress() puts the size first, and writes no stream for nothing.
    return bytes.isEmpty() ? QByteArray::fromHex("789c030000000001") : qCompress(bytes).sliced(4);
}

} // namespace scoreline::queues
