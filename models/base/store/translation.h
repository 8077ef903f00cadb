#pragma once

#include <QTranslator>

namespace scoreline::inline base {

/// While it lives, tr() speaks the user's language, if `translations/` among the user's data has a file for
/// it. scripts/translate makes such a file.
class Translation : public QTranslator {
public:
    Translation();

    [[nodiscard]] QString translate(const char* context, const char* text, const char* disambiguation,
                                    int count) const override;
};

} // namespace scoreline::inline base
