#include "ui/views/trace/record_dialog.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/workspace/subject_keys.h"
#include "ui/kit/widgets/form_dialog.h"

#include <QCheckBox>
#include <QComboBox>

namespace scoreline::views {

using namespace traces;

namespace {

/// The open key's whole subject, if that is more, and the key alone.
QList<KeyChoice> choicesFor(const ViewContext& context)
{
    if (!context.key.name()) {
        return {};
    }
    const KeyFacts facts = context.key.facts().value_or(KeyFacts{.key = *context.key.name()});
    KeyChoice subject;
    KeyChoice alone;
    workspace::addSubject(subject, context.session, facts);
    workspace::addKeyAlone(alone, context.session, facts);
    return subject.text() == alone.text() ? QList{alone} : QList{subject, alone};
}

Result<KeyChoice> typedChoice(const QString& typed, const PatternStore& patterns)
{
    KeyChoice choice;
    for (const QString& word : typed.simplified().split(u' ', Qt::SkipEmptyParts)) {
        if (word.endsWith(u',')) {
            return fail(ErrorKind::BadInput,
                        tr("It is not clear whether the comma belongs to %1").arg(previewText(word.toUtf8())),
                        tr("Separate keys with spaces only. Write a comma at the end of a name as \\x2c."));
        }
        const QByteArray name = unescapeBytes(word.toUtf8());
        globForLiteral(name) == name ? choice.addKey(name, patterns.lookUp(name)) : choice.addGlob(name, {});
    }
    return choice;
}

} // namespace

void showRecordDialog(View& view, const std::optional<QByteArray>& member,
                      const std::function<void(const RecordingOptions&)>& onChosen)
{
    const QList<KeyChoice> choices = choicesFor(view.context());
    auto* keys = new QComboBox;
    setNames(keys, "recordedKeys", tr("Keys"));
    keys->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    keys->setMinimumContentsLength(40);
    keys->addItems(mappedTo<QStringList>(choices, &KeyChoice::text) << tr("Other keys…"));
    keys->setCurrentIndex(member && choices.size() > 1 ? 1 : 0);
    QLineEdit* typed = lineEdit("recordedGlobs", tr("Other keys"),
                                tr("Keys or globs, with spaces between: shop:jobs shop:job:*"));
    QLineEdit* length = lineEdit("recordingTime", tr("Time"));
    length->setText(spanText(usualRecordingTime));
    auto* withoutValues = new QCheckBox(tr("Leave out values, and long or JSON members"));
    withoutValues->setToolTip(tr("Keys, short members and the names of hash fields stay in the recording"));
    withoutValues->setObjectName("withoutValues");

    const QString title =
        member ? tr("Record who changes %1").arg(previewText(*member, 40)) : tr("Record a trace");
    auto* dialog = new FormDialog(&view, title, button("startRecording", tr("Record"), "primary"));
    dialog->addWidget(paragraphLabel(
        monitorCostText() + u' ' +
        tr("It ends after the time below, at its size limit, or as soon as it falls behind.")));
    auto* keyFields = new QWidget;
    keyFields->setLayout(column({keys, typed}, 6));
    keyFields->setFocusProxy(keys);
    dialog->addField(tr("Keys"), keyFields);
    dialog->addField(tr("Time"), length);
    dialog->addField({}, withoutValues);
    if (const Replay* open = view.context().source.playback->replay();
        open != nullptr && open->path().isEmpty()) {
        dialog->addWidget(
            paragraphLabel(tr("This replaces the last recording, which you have not saved."), "muted"));
    }
    const auto showTyped = [=] {
        typed->setVisible(keys->currentIndex() == choices.size());
        if (keys->currentIndex() == choices.size()) {
            typed->setFocus();
        }
    };
    QObject::connect(keys, &QComboBox::currentIndexChanged, dialog, showTyped);
    showTyped();
    QObject::connect(dialog, &FormDialog::submitted, dialog, [=, &view] {
        const Result<Duration> time = parseDuration(length->text());
        const Result<KeyChoice> choice = keys->currentIndex() < choices.size()
                                             ? choices[keys->currentIndex()]
                                             : typedChoice(typed->text(), view.session().patterns);
        const RecordingOptions options{.choice = choice.value_or(KeyChoice()),
                                       .length = time.value_or(Duration()),
                                       .keepsValues = !withoutValues->isChecked(),
                                       .member = member};
        for (const Result<Done>& check :
             {withoutValue(choice), withoutValue(time), options.validate(view.session().client.policy())}) {
            if (!check) {
                dialog->notice().showMessage(check.error());
                return;
            }
        }
        dialog->accept();
        onChosen(options);
    });
    dialog->open();
}

} // namespace scoreline::views
