#include "ui/shell/window_settings.h"

#include "models/store/locations.h"

namespace scoreline {
namespace {

constexpr int settingsFormat = 1;

/// In the order of ThemeChoice.
QStringList themeNames()
{
    return {"system", "light", "dark"};
}

} // namespace

WindowSettings::WindowSettings() : m_file(settingsPath("window.ini"), QSettings::IniFormat) {}

ThemeChoice WindowSettings::theme() const
{
    return themeNamed(m_file.value("theme").toString()).value_or(ThemeChoice::System);
}

void WindowSettings::setTheme(ThemeChoice theme)
{
    store("theme", themeNames().at(static_cast<qsizetype>(theme)));
}

QByteArray WindowSettings::geometry() const
{
    return m_file.value("geometry").toByteArray();
}

void WindowSettings::setGeometry(const QByteArray& geometry)
{
    store("geometry", geometry);
}

void WindowSettings::store(const QString& name, const QVariant& value)
{
    if (m_file.value("format").toInt() <= settingsFormat && makePrivateFolderFor(m_file.fileName())) {
        m_file.setValue("format", settingsFormat);
        m_file.setValue(name, value);
    }
}

std::optional<ThemeChoice> themeNamed(const QString& name)
{
    const qsizetype index = themeNames().indexOf(name);
    return index < 0 ? std::nullopt : std::optional(static_cast<ThemeChoice>(index));
}

} // namespace scoreline
