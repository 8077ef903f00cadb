#include "models/base/decoding/value_tree.h"

#include <QLocale>

#include <cmath>

namespace scoreline::inline base {

qsizetype ValueTree::add(Kind kind, QByteArray bytes, QList<qsizetype> children)
{
    nodes.append({kind, std::move(bytes), std::move(children)});
    return nodes.size() - 1;
}

bool ValueTree::append(Kind kind, QByteArray bytes)
{
    const qsizetype node = add(kind, std::move(bytes));
    if (!m_open.isEmpty()) {
        nodes[m_open.last()].children.append(node);
    }
    return !isOverLimit();
}

bool ValueTree::open(Kind kind)
{
    append(kind, {});
    m_open.append(nodes.size() - 1);
    m_isTooDeep = m_isTooDeep || m_open.size() > maxDecodedDepth;
    return !isOverLimit();
}

bool ValueTree::close()
{
    m_open.removeLast();
    return true;
}

QByteArray ValueTree::literalOf(double number)
{
    if (std::isinf(number)) {
        return number > 0 ? "Infinity" : "-Infinity";
    }
    if (std::isnan(number)) {
        return "NaN";
    }
    const QByteArray text = QByteArray::number(number, 'g', QLocale::FloatingPointShortest);
    return text.contains('.') || text.contains('e') ? text : text + ".0";
}

} // namespace scoreline::inline base
