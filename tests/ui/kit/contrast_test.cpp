#include "tests/support/test_registry.h"
#include "ui/kit/theme/theme.h"

#include <QTest>

#include <algorithm>
#include <cmath>

namespace scoreline {
namespace {

// WCAG 2.1, level AA.
constexpr double forText = 4.5;
constexpr double forMarks = 3;

double luminance(const QColor& colour)
{
    const auto linear = [](double part) {
        return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) +
           0.0722 * linear(colour.blueF());
}

double contrast(const QColor& one, const QColor& other)
{
    const auto [darker, lighter] = std::minmax({luminance(one), luminance(other)});
    return (lighter + 0.05) / (darker + 0.05);
}

} // namespace

class ContrastTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { applyTheme(ThemeChoice::Light); }

    void measuresAsTheStandardDoes()
    {
        QCOMPARE(qRound(100 * contrast(Qt::black, Qt::white)), 2100);
        QCOMPARE(qRound(100 * contrast(Qt::white, QColor(0x767676))), 454);
    }

    void holdsInBothThemes_data()
    {
        using enum Colour;
        using Inks = QList<Colour>;
        QTest::addColumn<Inks>("inks");
        QTest::addColumn<Inks>("grounds");
        QTest::addColumn<double>("least");
        const Inks surfaces{Window, Panel, Hover, Selection, CalmWash, GoodWash, WarningWash, DangerWash};
        const Inks colours{Text, Muted, Accent, Good, Warning, Danger, Lease};
        QTest::newRow("text, links, chart marks and the focus ring") << colours << surfaces << forText;
        QTest::newRow("text on filled buttons") << Inks{OnAccent} << Inks{Accent, Danger} << forText;
        QTest::newRow("tool tips and the timeline's plates") << Inks{Panel} << colours << forText;
        QTest::newRow("borders of fields, icons, scroll handles and grey marks")
            << Inks{Faint} << surfaces << forMarks;
        QTest::newRow("the progress bar") << Inks{Accent} << Inks{Line} << forMarks;
    }

    void holdsInBothThemes()
    {
        QFETCH(const QList<Colour>, inks);
        QFETCH(const QList<Colour>, grounds);
        QFETCH(const double, least);
        for (const ThemeChoice theme : {ThemeChoice::Light, ThemeChoice::Dark}) {
            applyTheme(theme);
            for (const Colour front : inks) {
                for (const Colour ground : grounds) {
                    const double ratio = contrast(themeColour(front), themeColour(ground));
                    QVERIFY2(ratio >= least,
                             qPrintable(QStringLiteral("%1 on %2: %3")
                                            .arg(themeColour(front).name(), themeColour(ground).name())
                                            .arg(ratio)));
                }
            }
        }
    }
};

SCORELINE_TEST(ContrastTest);

} // namespace scoreline

#include "contrast_test.moc"
