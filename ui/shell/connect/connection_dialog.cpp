#include "ui/shell/connect/connection_dialog.h"

#include "models/base/values/bytes.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/shell/connect/import_dialog.h"
#include "ui/shell/connect/profile_colours.h"
#include "ui/shell/connect/profile_form.h"

#include <QListWidget>

namespace scoreline::shell {

using namespace workspace;

ConnectionDialog::ConnectionDialog(ConnectionManager& connections, QWidget* parent)
    : GrowingDialog(parent, tr("Connections")), m_connections(connections), m_list(new QListWidget),
      m_form(new ProfileForm), m_notice(new Banner(Banner::Kind::Notice, this)),
      m_remove(button("removeProfile", tr("Remove")))
{
    QLabel* title = plainLabel(windowTitle());
    title->setFont(themeFont(Font::Title));
    QPushButton* add = button("newProfile", tr("New"));
    add->setToolTip(tr("Start a new profile"));
    QPushButton* course = button("coursePreset", tr("New from the course preset"));
    QPushButton* importButton = button("importProfiles", tr("Import…"));
    importButton->setToolTip(tr(
        "From Redis Insight, Another Redis Desktop Manager, Tiny RDM, RESP.app, a .env file or Scoreline"));
    QPushButton* exportButton = button("exportProfiles", tr("Export…"));
    QPushButton* check = button("test", tr("Test connection"));
    QPushButton* close = button("cancel", tr("Close"));
    QPushButton* keep = button("save", tr("Save"));
    QPushButton* beside = button("openInNewWindow", tr("Open in a new window"));
    QPushButton* go = button("connect", tr("Connect"), "primary");
    go->setDefault(true);
    setNames(m_list, "profiles", tr("Saved profiles"));
    m_list->setFixedWidth(course->sizeHint().width() + 12);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    m_noProfiles = paragraphLabel(tr("The connections that you save are listed here."), "muted");
    m_noProfiles->setObjectName("noProfiles");
    m_noProfiles->setAlignment(Qt::AlignCenter);
    m_list->viewport()->setLayout(row({m_noProfiles}));

    QVBoxLayout* left =
        column({{m_list, 1}, row({add, m_remove}), course, row({importButton, exportButton})}, 8);
    QVBoxLayout* right =
        column({m_form, m_notice, nullptr, row({check, nullptr, close, keep, beside, go})}, 12);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(20, 18, 20, 18);
    layout->setHorizontalSpacing(20);
    layout->setVerticalSpacing(14);
    layout->addWidget(title, 0, 0, 1, 2);
    layout->addLayout(left, 1, 0);
    layout->addLayout(right, 1, 1);
    layout->setColumnStretch(1, 1);
    resize(860, 500);

    connect(add, &QPushButton::clicked, this, [this] { startNew(Profile::blank()); });
    connect(course, &QPushButton::clicked, this, [this] {
        startNew(Profile::forCourse());
        m_form->focusPassword();
    });
    connect(m_remove, &QPushButton::clicked, this, &ConnectionDialog::remove);
    connect(importButton, &QPushButton::clicked, this, [this] {
        // A .env file is a hidden one.
        chooseFileToOpen(
            this, {.title = tr("Import connections"), .filter = tr("All files (*)"), .showsHidden = true},
            [this](const QString& path) {
                // Deferred until the file dialog has closed.
                QTimer::singleShot(0, this, [this, path] { importFrom(path); });
            });
    });
    connect(exportButton, &QPushButton::clicked, this, [this] {
        chooseFileToSave(
            this,
            {tr("Export the connections, without secrets"), tr("JSON (*.json)"), "scoreline-profiles.json"},
            [this](const QString& path) { exportTo(path); });
    });
    connect(check, &QPushButton::clicked, this, &ConnectionDialog::test);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(keep, &QPushButton::clicked, this, [this] { save(Then::Stay); });
    connect(go, &QPushButton::clicked, this, [this] { save(Then::Connect); });
    connect(beside, &QPushButton::clicked, this, [this] { save(Then::OpenNewWindow); });
    connect(m_form, &ProfileForm::urlRead, this, [this] {
        const QString id = m_form->profile().value_or(Profile()).id;
        if (!m_list->selectedItems().isEmpty() && !id.isEmpty() &&
            id != m_profiles.at(m_list->row(m_list->selectedItems().first())).id) {
            m_list->clearSelection();
            m_remove->setEnabled(false);
        }
        m_notice->showMessage(Tone::Neutral, tr("The fields were filled from the URL."));
    });
    connect(m_form, &ProfileForm::urlRefused, this,
            [this](const Error& error) { m_notice->showMessage(error); });
    connect(m_list, &QListWidget::itemSelectionChanged, this, [this] {
        if (!m_list->selectedItems().isEmpty()) {
            m_form->edit(m_profiles.at(m_list->row(m_list->selectedItems().first())));
            m_remove->setEnabled(true);
            m_testing.cancel();
            m_notice->hide();
        }
    });

    Profile unsaved = Profile::blank();
    if (!connections.source().isSandbox) {
        unsaved.endpoint = connections.profile().endpoint;
        unsaved.policy.scope = connections.profile().policy.scope;
    }
    startNew(unsaved);
    listProfiles(connections.profile().id);
    if (connections.source().isSandbox) {
        m_form->setFocus();
    } else {
        m_form->focusPassword();
    }
}

void ConnectionDialog::listProfiles(const QString& currentId)
{
    const Result<ProfileList> stored = m_connections.profiles().load();
    if (!stored) {
        m_notice->showMessage(stored.error());
        return;
    }
    m_list->clear();
    m_profiles = stored->profiles;
    m_noProfiles->setVisible(m_profiles.isEmpty());
    for (const Profile& profile : std::as_const(m_profiles)) {
        m_list->addItem(new QListWidgetItem(colourDot(profile.colour), displayText(profile.name.toUtf8())));
        if (profile.id == currentId) {
            m_list->setCurrentRow(m_list->count() - 1);
        }
    }
}

void ConnectionDialog::startNew(const Profile& profile)
{
    m_list->clearSelection();
    m_remove->setEnabled(false);
    m_testing.cancel();
    m_notice->hide();
    m_form->edit(profile);
}

void ConnectionDialog::test()
{
    const Result<Profile> profile = m_form->profile();
    if (!profile) {
        m_notice->showMessage(profile.error());
        return;
    }
    m_notice->showMessage(Tone::Neutral, tr("Testing %1…").arg(profile->endpoint.address()));
    m_testing.start(runTest(*profile, m_form->typedSecrets(*profile)),
                    [this](const Result<ConnectionReport>& report) {
                        if (report) {
                            m_notice->showMessage(report->hasWarning ? Tone::Warning : Tone::Good,
                                                  report->headline, report->details.join(u' '));
                        } else {
                            m_notice->showMessage(report.error());
                        }
                    });
}

void ConnectionDialog::save(Then then)
{
    m_testing.cancel();
    const Result<Profile> profile = m_form->profile();
    if (!profile) {
        m_notice->showMessage(profile.error());
        return;
    }
    const Secrets secrets = m_form->typedSecrets(*profile);
    if (const Result<Done> saved = m_connections.profiles().save(*profile); !saved) {
        m_notice->showMessage(saved.error(), {tr("Connect without saving"), [this, profile, secrets] {
                                                  connectUnsaved(*profile, secrets);
                                              }});
        return;
    }
    m_work.start(m_connections.passwords().keep(profile->id, secrets),
                 [this, profile, then](const Result<Done>& stored) {
                     listProfiles(profile->id);
                     if (then == Then::Stay) {
                         stored ? m_notice->showMessage(Tone::Good, tr("Saved."))
                                : m_notice->showMessage(Tone::Warning, tr("Saved without its secrets."),
                                                        stored.error().message());
                         return;
                     }
                     if (then == Then::Connect) {
                         switchTo(*profile, {});
                     }
                     if (!stored) {
                         emit warned(stored.error());
                     }
                     accept();
                     if (then == Then::OpenNewWindow) {
                         emit newWindowRequested(*profile);
                     }
                 });
}

void ConnectionDialog::connectUnsaved(const Profile& profile, const Secrets& typed)
{
    m_work.start(m_connections.passwords().loginFor(profile, typed),
                 [this, profile](const Result<Login>& login) {
                     if (!login) {
                         m_notice->showMessage(login.error());
                         return;
                     }
                     switchTo({.name = profile.name,
                               .endpoint = profile.endpoint,
                               .policy = profile.policy,
                               .colour = profile.colour},
                              {.secrets = secretsOf(*login)});
                     accept();
                 });
}

void ConnectionDialog::switchTo(const Profile& profile, const ConnectionManager::Overrides& overrides)
{
    emit leaveRequested(
        [&connections = m_connections, profile, overrides] { connections.openProfile(profile, overrides); });
}

void ConnectionDialog::remove()
{
    const Profile profile = m_profiles.at(m_list->row(m_list->selectedItems().first()));
    const auto removeNow = [this, profile] {
        if (const Result<Done> removed = m_connections.profiles().remove(profile.id); !removed) {
            m_notice->showMessage(removed.error());
            return;
        }
        startNew(Profile::blank());
        listProfiles({});
        m_work.start(
            m_connections.passwords().forget(profile), [this, profile](const Result<Done>& forgotten) {
                if (!forgotten) {
                    m_notice->showMessage(Tone::Warning,
                                          tr("Removed, but its secrets may still be in the keychain."),
                                          forgotten.error().cause);
                }
            });
    };
    m_notice->showMessage(Tone::Warning,
                          tr("Remove %1 and its saved secrets?").arg(previewText(profile.name.toUtf8())), {},
                          {tr("Remove it"), removeNow});
}

void ConnectionDialog::importFrom(const QString& path)
{
    auto* dialog = new ImportDialog(path, m_connections.profiles(), m_connections.passwords(), this);
    connect(dialog, &ImportDialog::imported, this, [this](const ImportOutcome& outcome) {
        listProfiles(outcome.profiles.first().id);
        const QString headline = tr("Connections imported as read-only: %1.").arg(outcome.profiles.size());
        if (outcome.keychainProblem) {
            m_notice->showMessage(Tone::Warning, headline,
                                  outcome.keychainProblem->cause + u' ' +
                                      tr("The passwords stay in memory until you quit. You will be asked for "
                                         "them at the next start."));
        } else {
            m_notice->showMessage(Tone::Good, headline);
        }
    });
    dialog->open();
}

void ConnectionDialog::exportTo(const QString& path)
{
    const Result<QList<Profile>> written = exportProfiles(m_connections.profiles(), path);
    written ? m_notice->showMessage(Tone::Good, tr("Exported, without secrets."), displayText(path.toUtf8()))
            : m_notice->showMessage(written.error());
}

Task<ConnectionReport> ConnectionDialog::runTest(Profile profile, Secrets typed)
{
    const Login login = co_await m_connections.passwords().loginFor(profile, typed);
    co_return co_await testConnection(login);
}

} // namespace scoreline::shell
