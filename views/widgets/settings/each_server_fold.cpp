#include "each_server_fold.h"

#include "controls.h"
#include "field_row.h"
#include "fold.h"

#include <QSpinBox>

namespace qs {

EachServerFold::EachServerFold(Controller &controller)
    : m_controller(controller),
      m_fold(new Fold(Tr::tr("Each server"), [this](QVBoxLayout &rows) { addRows(rows); }))
{
    packed<QVBoxLayout>({m_fold}, this);
    ViewState &view = controller.bench().view();
    connect(&view, &ViewState::selectionChanged, this, [this, &view] {
        if (const auto server = view.opened().server; server && m_server != nullptr)
            m_server->setValue(static_cast<int>(*server) + 1);
    });
}

void EachServerFold::addRows(QVBoxLayout &rows)
{
    m_server = new QSpinBox;
    m_server->setObjectName(QStringLiteral("whichServer"));
    m_server->setPrefix(Tr::tr("Server "));
    m_server->setAccessibleName(Tr::tr("The server to change"));
    m_server->setMinimumHeight(30);
    m_server->setRange(1, kMaxServers);
    m_server->setValue(static_cast<int>(m_controller.bench().view().opened().server.value_or(0))
                       + 1);
    ignoreWheel(m_server);
    rows.addWidget(m_server);
    connect(m_server, &QSpinBox::valueChanged, this, &EachServerFold::refresh);
    for (const Field<ServerSettings> &field : serverFields()) {
        auto *row = new FieldRow(field);
        row->setObjectName(QLatin1String("servers.") + row->objectName());
        connect(row, &FieldRow::edited, this, [this, &field](const FieldValue &value) {
            m_controller.set(m_server->value() - 1, field, value);
        });
        rows.addWidget(row);
        m_rows.emplace_back(&field, row);
    }
    refresh();
}

void EachServerFold::refresh()
{
    const Scenario &scenario = m_controller.scenario();
    setVisible(scenario.servers > 1 || !scenario.serverDifferences.empty());
    const auto differing =
        std::ssize(scenario.serverDifferences)
        - std::ranges::count_if(scenario.serverDifferences, &ServerChange::isEmpty);
    m_fold->setSummary(differing == 0
                           ? Tr::tr("all alike")
                           : plural(differing, Tr::tr("1 differs"), Tr::tr("%1 differ")));
    if (m_server == nullptr)
        return;
    const QSignalBlocker quiet(m_server);
    m_server->setMaximum(scenario.servers);
    m_server->setSuffix(Tr::tr(" of %1").arg(scenario.servers));
    for (const auto &[field, row] : m_rows)
        row->setValue(m_controller.value(m_server->value() - 1, *field));
}

} // namespace qs
