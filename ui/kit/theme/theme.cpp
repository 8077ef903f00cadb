#include "ui/kit/theme/theme.h"

#include "models/base/store/locations.h"

#include <QApplication>
#include <QDir>
#include <QFile>
#include <QFontDatabase>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QRegularExpression>
#include <QSvgRenderer>

#include <array>
#include <optional>

namespace scoreline::inline kit {
namespace {

struct Swatch {
    const char* name;
    QRgb light;
    QRgb dark;
};

// In the order of Ink.
constexpr std::array<Swatch, 19> swatches = {{
    {"window", 0xf5f6f8, 0x14181f},     {"panel", 0xffffff, 0x1b2029},    {"hover", 0xeef1f5, 0x242b37},
    {"selection", 0xe3ecfa, 0x22324b},  {"line", 0xe3e6eb, 0x2a313d},     {"border", 0xd3d8e0, 0x353e4d},
    {"text", 0x1b2230, 0xe7ebf1},       {"muted", 0x5d697b, 0x98a3b4},    {"faint", 0x7c8696, 0x748195},
    {"accent", 0x2563c9, 0x6ea8fe},     {"onAccent", 0xffffff, 0x0e1420}, {"good", 0x107552, 0x46c99a},
    {"warning", 0xa05300, 0xf2ae49},    {"danger", 0xc42e48, 0xf4788a},   {"lease", 0x7448cf, 0xad8ff0},
    {"calmWash", 0xe9edf4, 0x1f2835},   {"goodWash", 0xe0f3ea, 0x16332b}, {"warningWash", 0xfdf0dc, 0x392c18},
    {"dangerWash", 0xfce6e9, 0x3d2028},
}};

struct ThemeState {
    ThemeChoice choice = ThemeChoice::System;
    bool isDark = false;
    /// Read once, before our own palette hides the system's.
    std::optional<bool> systemIsDark;
};

ThemeState& state()
{
    static ThemeState current;
    return current;
}

QByteArray resource(const QString& path)
{
    QFile file(":/resources/" + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QPalette themePalette()
{
    QPalette palette(themeColour(Colour::Panel), themeColour(Colour::Window));
    const std::initializer_list<std::pair<QPalette::ColorRole, Colour>> roles = {
        {QPalette::WindowText, Colour::Text},       {QPalette::Text, Colour::Text},
        {QPalette::ButtonText, Colour::Text},       {QPalette::Base, Colour::Panel},
        {QPalette::PlaceholderText, Colour::Muted}, {QPalette::Highlight, Colour::Selection},
        {QPalette::HighlightedText, Colour::Text},  {QPalette::Link, Colour::Accent}};
    for (const auto& [role, name] : roles) {
        palette.setColor(role, themeColour(name));
    }
    return palette;
}

QString themeStyleSheet()
{
    QString sheet = QString::fromUtf8(resource("themes/style.qss"));
    for (std::size_t index = 0; index < swatches.size(); ++index) {
        sheet.replace(QRegularExpression(QStringLiteral("@%1\\b").arg(swatches.at(index).name)),
                      themeColour(static_cast<Colour>(index)).name());
    }
    return sheet.replace("@theme", state().isDark ? "dark" : "light");
}

} // namespace

void applyTheme(ThemeChoice choice)
{
    ThemeState& theme = state();
    if (!theme.systemIsDark) {
        theme.systemIsDark = QApplication::palette().window().color().lightness() < 128;
        for (const QFileInfo& font : QDir(bundledPath("share/scoreline/fonts")).entryInfoList(QDir::Files)) {
            QFontDatabase::addApplicationFont(font.filePath());
        }
        QApplication::setStyle("Fusion");
        QApplication::setFont(themeFont(Font::Body));
    }
    theme.choice = choice;
    theme.isDark = choice == ThemeChoice::System ? *theme.systemIsDark : choice == ThemeChoice::Dark;
    QApplication::setPalette(themePalette());
    qApp->setStyleSheet(themeStyleSheet());
}

ThemeChoice themeChoice()
{
    return state().choice;
}

QColor themeColour(Colour name, double opacity)
{
    const Swatch& swatch = swatches.at(static_cast<std::size_t>(name));
    QColor colour(state().isDark ? swatch.dark : swatch.light);
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

QFont themeFont(Font name)
{
    QFont font;
    // All of these have tabular digits by default; Qt 6.4 cannot switch on font features.
    font.setFamilies(name == Font::Code
                         ? QStringList{"DejaVu Sans Mono", "Menlo", "monospace"}
                         : QStringList{"Roboto", "Noto Sans", "Helvetica Neue", "DejaVu Sans"});
    font.setHintingPreference(QFont::PreferVerticalHinting);
    const bool isSmall = name == Font::Small || name == Font::SmallStrong || name == Font::Code;
    const int bodySize = isSmall ? 12 : 14;
    font.setPixelSize(name == Font::Title ? 17 : bodySize);
    if (name == Font::Strong || name == Font::SmallStrong || name == Font::Title) {
        font.setWeight(QFont::DemiBold);
    }
    return font;
}

QPixmap iconPixmap(const QString& name, Colour colour, int size)
{
    const QString cacheKey =
        QStringLiteral("%1 %2 %3").arg(name, themeColour(colour).name(), QString::number(size));
    QPixmap pixmap;
    if (!QPixmapCache::find(cacheKey, &pixmap)) {
        const double ratio = qApp->devicePixelRatio();
        pixmap = QPixmap(QSize(size, size) * ratio);
        pixmap.fill(Qt::transparent);
        {
            QPainter painter(&pixmap);
            QSvgRenderer(resource("icons/" + name + ".svg")
                             .replace("currentColor", themeColour(colour).name().toUtf8()))
                .render(&painter);
        }
        pixmap.setDevicePixelRatio(ratio);
        QPixmapCache::insert(cacheKey, pixmap);
    }
    return pixmap;
}

} // namespace scoreline::inline kit
