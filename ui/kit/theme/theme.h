#pragma once

#include <QColor>
#include <QFont>
#include <QPixmap>

namespace scoreline::inline kit {

enum class ThemeChoice { System, Light, Dark };

/// The named colours. Each has a light and a dark value.
enum class Colour {
    Window,
    Panel,
    Hover,
    Selection,
    Line,
    Border,
    Text,
    Muted,
    Faint,
    Accent,
    OnAccent,
    Good,
    Warning,
    Danger,
    Lease,
    CalmWash,
    GoodWash,
    WarningWash,
    DangerWash,
};

/// Sets the application's style, palette, font and style sheet. It may be called again at any time.
void applyTheme(ThemeChoice choice);
ThemeChoice themeChoice();

QColor themeColour(Colour name, double opacity = 1);

enum class Font { Body, Strong, Title, Small, SmallStrong, Code };
QFont themeFont(Font name);

/// An icon from resources/icons, in one colour.
QPixmap iconPixmap(const QString& name, Colour colour, int size = 16);

} // namespace scoreline::inline kit
