#include "ui/shell/window/window_settings.h"

#include "models/base/common.h"
#include "models/base/store/locations.h"

namespace scoreline::shell {
namespace {

constexpr int settingsFormat = 1;

/// In the order of ThemeChoice.
QStringList themeNames()
{
    return {"system", "light", "dark"};
}

/// Clamped, because the file may have been edited.
int pixelsIn(const QVariant& value)
{
    return std::clamp(value.toInt(), 0, 10'000);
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

WindowState WindowSettings::state() const
{
    WindowState state{.geometry = m_file.value("geometry").toByteArray(),
                      .arrangement = {.keysWidth = pixelsIn(m_file.value("layout/keys_width")),
                                      .inspectorWidth = pixelsIn(m_file.value("layout/inspector_width")),
                                      .showsKeys = m_file.value("layout/keys", true).toBool(),
                                      .showsInspector = m_file.value("layout/inspector", true).toBool(),
                                      .bottomPage = m_file.value("layout/bottom_page").toInt()},
                      .connection = m_file.value("place/connection").toString(),
                      .key = QByteArray::fromHex(m_file.value("place/key_hex").toByteArray()),
                      .view = m_file.value("place/view").toString()};
    for (const QString& height : m_file.value("layout/bottom_heights").toStringList()) {
        state.arrangement.bottomHeights.append(pixelsIn(height));
    }
    return state;
}

void WindowSettings::setState(const WindowState& state)
{
    const QStringList heights =
        mapped(state.arrangement.bottomHeights, [](int height) { return QString::number(height); });
    store("geometry", state.geometry);
    store("layout/keys_width", state.arrangement.keysWidth);
    store("layout/inspector_width", state.arrangement.inspectorWidth);
    store("layout/keys", state.arrangement.showsKeys);
    store("layout/inspector", state.arrangement.showsInspector);
    store("layout/bottom_page", state.arrangement.bottomPage);
    store("layout/bottom_heights", heights);
    // A connection that is not saved must not overwrite the key and view that the next start restores.
    if (!state.connection.isEmpty()) {
        store("place/connection", state.connection);
        store("place/key_hex", QString::fromLatin1(state.key.toHex()));
        store("place/view", state.view);
    }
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

} // namespace scoreline::shell
