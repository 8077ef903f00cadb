#include "models/health/doctor/key_families.h"

#include "models/keys/patterns/recognition.h"

namespace scoreline::health {

QByteArray KeyFamilies::globOf(const QByteArray& key)
{
    QByteArray masked = nameFamilyOf(key);
    if (masked == key) {
        return key.first(key.lastIndexOf(':') + 1) + '*';
    }
    // An IPv6 address has many parts.
    for (qsizetype size = 0; size != masked.size();) {
        size = masked.size();
        masked.replace("*::*", "*").replace("*:*", "*");
    }
    return masked;
}

QByteArray KeyFamilies::familyOf(const QByteArray& key)
{
    const bool hasDigit = std::ranges::any_of(key, [](char byte) { return byte >= '0' && byte <= '9'; });
    return globOf(key) + (hasDigit ? '1' : 'a');
}

void KeyFamilies::add(const QByteArray& key)
{
    const QByteArray name = m_naming(key);
    if (m_families.size() > m_maxKeys && !m_families.contains(name)) {
        ++m_keyCount;
        return;
    }
    Family& family = m_families[name];
    if (!family.keys.contains(key)) {
        ++family.size;
        ++m_keyCount;
        if (family.keys.size() < m_maxKeys) {
            family.keys.insert(key);
        }
    }
}

QList<QByteArray> KeyFamilies::keysToCheck() const
{
    QList<QList<QByteArray>> families =
        mapped(m_families, [](const Family& family) { return family.keys.values(); });
    std::ranges::sort(families, {}, &QList<QByteArray>::size);
    QList<QByteArray> chosen;
    for (qsizetype index = 0; index < families.size() && chosen.size() < m_maxKeys; ++index) {
        chosen += families[index].mid(
            0, std::max<qint64>((m_maxKeys - chosen.size()) / (families.size() - index), 1));
    }
    return chosen;
}

bool KeyFamilies::lacksFamilies() const
{
    qint64 needed = 0;
    for (const Family& family : m_families) {
        needed += std::min(family.size, minKeysInAFamily);
    }
    return needed > m_maxKeys;
}

qint64 KeyFamilies::sizeOfFamily(const QByteArray& key) const
{
    const auto family = m_families.constFind(m_naming(key));
    return family != m_families.constEnd() ? family->size : 1;
}

} // namespace scoreline::health
