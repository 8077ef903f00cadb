#include "ui/connect/connection_dialog.h"

#include "models/core/bytes.h"
#include "ui/connect/profile_form.h"
#include "ui/widgets/banner.h"

#include <QListWidget>

namespace scoreline {

ConnectionDialog::ConnectionDialog(ConnectionManager& connections, QWidget* parent)
    : GrowingDialog(parent, tr("Connections")), m_connections(connections), m_list(new QListWidget),
      m_form(new ProfileForm), m_notice(new Banner(Banner::Kind::Notice, this)),
      m_remove(button("removeProfile", tr("Remove")))
{
    QLabel* title = plainLabel(windowTitle());
    title->setFont(face(Face::Title));
    QPushButton* add = button("newProfile", tr("New"));
    QPushButton* course = button("coursePreset", tr("New for the course's container"));
    QPushButton* check = button("test", tr("Test connection"));
    QPushButton* close = button("cancel", tr("Close"));
    QPushButton* keep = button("save", tr("Save"));
    QPushButton* go = button("connect", tr("Connect"), "primary");
    for (QPushButton* control : {add, m_remove, course, check, close, keep, go}) {
        control->setAutoDefault(true);
    }
    go->setDefault(true);
    m_list->setObjectName("profiles");
    m_list->setAccessibleName(tr("Saved profiles"));
    m_list->setFixedWidth(course->sizeHint().width() + 12);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* left = new QVBoxLayout;
    left->setSpacing(8);
    left->addWidget(m_list, 1);
    left->addLayout(row({add, m_remove}));
    left->addWidget(course);
    auto* right = new QVBoxLayout;
    right->setSpacing(12);
    right->addWidget(m_form);
    right->addWidget(m_notice);
    right->addStretch(1);
    right->addLayout(row({check, nullptr, close, keep, go}));
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(20, 18, 20, 18);
    layout->setHorizontalSpacing(20);
    layout->setVerticalSpacing(14);
    layout->addWidget(title, 0, 0, 1, 2);
    layout->addLayout(left, 1, 0);
    layout->addLayout(right, 1, 1);
    layout->setColumnStretch(1, 1);
    resize(780, 500);

    connect(add, &QPushButton::clicked, this, [this] { startNew(Profile::blank()); });
    connect(course, &QPushButton::clicked, this, [this] {
        startNew(Profile::forCourse());
        m_form->focusPassword();
    });
    connect(m_remove, &QPushButton::clicked, this, &ConnectionDialog::remove);
    connect(check, &QPushButton::clicked, this, &ConnectionDialog::test);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(keep, &QPushButton::clicked, this, [this] { save(false); });
    connect(go, &QPushButton::clicked, this, [this] { save(true); });
    connect(m_form, &ProfileForm::urlRead, this,
            [this] { m_notice->say(Tone::Calm, tr("The fields were filled from the URL.")); });
    connect(m_form, &ProfileForm::urlRefused, this, [this](const Error& error) { m_notice->say(error); });
    connect(m_list, &QListWidget::itemSelectionChanged, this, [this] {
        if (!m_list->selectedItems().isEmpty()) {
            m_form->edit(m_profiles.at(m_list->row(m_list->selectedItems().first())));
            m_remove->setEnabled(true);
            m_notice->hide();
        }
    });

    Profile unsaved = Profile::blank();
    if (!connections.isPractice()) {
        unsaved.endpoint = connections.profile().endpoint;
        unsaved.policy.scope = connections.profile().policy.scope;
    }
    startNew(unsaved);
    listProfiles(connections.profile().id);
    if (connections.isPractice()) {
        m_form->findChild<QLineEdit*>()->setFocus();
    } else {
        m_form->focusPassword();
    }
}

void ConnectionDialog::listProfiles(const QString& currentId)
{
    const Result<ProfileList> stored = m_connections.profiles().load();
    if (!stored) {
        m_notice->say(stored.error());
        return;
    }
    m_list->clear();
    m_profiles = stored->profiles;
    for (const Profile& profile : std::as_const(m_profiles)) {
        m_list->addItem(displayText(profile.name.toUtf8()));
        if (profile.id == currentId) {
            m_list->setCurrentRow(m_list->count() - 1);
        }
    }
}

void ConnectionDialog::startNew(const Profile& profile)
{
    m_list->clearSelection();
    m_remove->setEnabled(false);
    m_notice->hide();
    m_form->edit(profile);
}

void ConnectionDialog::test()
{
    const Result<Profile> profile = m_form->profile();
    if (!profile) {
        m_notice->say(profile.error());
        return;
    }
    m_notice->say(Tone::Calm, tr("Testing %1…").arg(profile->endpoint.address()));
    m_work.start(runTest(*profile, m_form->typedPassword()), [this](const Result<ConnectionReport>& report) {
        if (report) {
            m_notice->say(Tone::Good, report->headline, report->limits.join(u' '));
        } else {
            m_notice->say(report.error());
        }
    });
}

void ConnectionDialog::save(bool thenConnect)
{
    const Result<Profile> profile = m_form->profile();
    const Result<Done> saved =
        profile.and_then([this](const Profile& valid) { return m_connections.profiles().save(valid); });
    const std::optional<QByteArray> password = m_form->typedPassword();
    if (!saved) {
        const auto connectUnsaved = [this, profile, password] {
            m_connections.openProfile(
                {.name = profile->name, .endpoint = profile->endpoint, .policy = profile->policy},
                {.password = password});
            accept();
        };
        m_notice->say(saved.error(),
                      profile ? Action{tr("Connect without saving"), connectUnsaved} : Action());
        return;
    }
    m_work.start(storePassword(*profile, password), [this, profile, thenConnect](const Result<Done>& stored) {
        listProfiles(profile->id);
        if (thenConnect) {
            m_connections.openProfile(*profile, {});
            if (!stored) {
                emit warned(stored.error());
            }
            accept();
        } else if (stored) {
            m_notice->say(Tone::Good, tr("Saved."));
        } else {
            m_notice->say(Tone::Warning, tr("Saved without its password."), stored.error().message());
        }
    });
}

void ConnectionDialog::remove()
{
    const Profile profile = m_profiles.at(m_list->row(m_list->selectedItems().first()));
    const auto removeNow = [this, profile] {
        if (const Result<Done> removed = m_connections.profiles().remove(profile.id); !removed) {
            m_notice->say(removed.error());
            return;
        }
        startNew(Profile::blank());
        listProfiles({});
        m_work.start(m_connections.passwords().forget(profile.id), [this,
                                                                    profile](const Result<Done>& forgotten) {
            if (!forgotten && profile.hasPassword) {
                m_notice->say(Tone::Warning, tr("Removed, but its password may still be in the keychain."),
                              forgotten.error().cause);
            }
        });
    };
    m_notice->say(Tone::Warning,
                  tr("Remove %1 and its saved password?").arg(previewText(profile.name.toUtf8())), {},
                  {tr("Remove it"), removeNow});
}

Task<ConnectionReport> ConnectionDialog::runTest(Profile profile, std::optional<QByteArray> password)
{
    const Login login = co_await m_connections.passwords().loginFor(profile, password);
    co_return co_await testConnection(login);
}

Task<Done> ConnectionDialog::storePassword(Profile profile, std::optional<QByteArray> password)
{
    if (profile.hasPassword && password) {
        co_await m_connections.passwords().keep(profile.id, *password);
    } else if (password) {
        // There may never have been one, so a keychain that is not there does not matter.
        co_await attempt(m_connections.passwords().forget(profile.id));
    }
    co_return Done{};
}

} // namespace scoreline
