#pragma once

#include <QColor>
#include <QFont>
#include <QPixmap>

namespace scoreline::inline kit {

enum class ThemeChoice { System, Light, Dark };

/// The named colours. Each has a light and a dark value.
enum class Ink {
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

QColor ink(Ink name, double opacity = 1);

enum class Face { Body, Strong, Title, Small, SmallStrong, Code };
QFont face(Face name);

/// An icon from resources/icons, in one colour.
QPixmap iconPixmap(const QString& name, Ink colour, int size = 16);

} // namespace scoreline::inline kit
