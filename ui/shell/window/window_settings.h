#pragma once

#include "models/base/values/time_text.h"
#include "ui/kit/theme/theme.h"
#include "ui/shell/workspace/window_state.h"

#include <QSettings>

namespace scoreline::shell {

/// The window's saved theme, time zone, zoom and layout.
class WindowSettings {
public:
    WindowSettings();

    [[nodiscard]] ThemeChoice theme() const;
    void setTheme(ThemeChoice theme);
    [[nodiscard]] Zone zone() const { return m_file.value("zone") == "local" ? Zone::Local : Zone::Utc; }
    void setZone(Zone zone) { store("zone", zone == Zone::Local ? "local" : "utc"); }
    [[nodiscard]] int zoom() const { return m_file.value("zoom", 100).toInt(); }
    void setZoom(int percent) { store("zoom", percent); }
    [[nodiscard]] bool wasWelcomed() const { return m_file.value("welcomed").toBool(); }
    void setWelcomed(bool wasWelcomed) { store("welcomed", wasWelcomed); }
    [[nodiscard]] WindowState state() const;
    void setState(const WindowState& state);

private:
    void store(const QString& name, const QVariant& value);

    QSettings m_file;
};

/// nullopt unless the name is system, light or dark.
std::optional<ThemeChoice> themeNamed(const QString& name);

} // namespace scoreline::shell
