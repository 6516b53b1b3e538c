#include "probe_form.h"

#include "controls.h"
#include "curl_command.h"
#include "format.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace qs {

namespace {

QSpinBox *probeNumberBox(const char *name, int most, int value, const QString &suffix)
{
    auto *box = new QSpinBox;
    box->setObjectName(QLatin1String(name));
    box->setRange(1, most);
    box->setValue(value);
    box->setSuffix(suffix);
    box->setMinimumHeight(28);
    ignoreWheel(box);
    return box;
}

QPlainTextEdit *probeTextBox(const char *name)
{
    auto *box = new QPlainTextEdit;
    box->setObjectName(QLatin1String(name));
    box->setTabChangesFocus(true);
    box->setFixedHeight(3 * box->fontMetrics().lineSpacing() + 7);
    return box;
}

QLabel *probeLabelFor(QWidget *control, const QString &text, const QString &name = {})
{
    control->setAccessibleName(name.isEmpty() ? text : name);
    return plainLabel(text);
}

QHBoxLayout *probeRow(std::initializer_list<std::pair<QWidget *, int>> stretchedWidgets)
{
    auto *row = new QHBoxLayout;
    for (const auto &[widget, stretch] : stretchedWidgets)
        row->addWidget(widget, stretch);
    return row;
}

} // namespace

ProbeForm::ProbeForm(QWidget *go)
    : m_url(new QLineEdit), m_method(new QComboBox), m_headers(probeTextBox("probeHeaders")),
      m_body(probeTextBox("probeBody")), m_records(new QPushButton),
      m_jobs(probeNumberBox("probeJobs", kMaxLiveJobs, ProbeOrder().jobs, {})),
      m_maxLimit(probeNumberBox("probeMaxLimit", kMaxLiveConnections, ProbeBounds().maxLimit,
                                Tr::tr(" at once"))),
      m_maxRequests(probeNumberBox("probeMaxRequests", 100'000, ProbeBounds().maxRequests,
                                   Tr::tr(" in all"))),
      m_seconds(probeNumberBox("probeSeconds", 3600,
                               static_cast<int>(toSeconds(ProbeBounds().maxTime)), Tr::tr(" s"))),
      m_caFile(new QLineEdit), m_chooseCaFile(new QPushButton(Tr::tr("Choose…")))
{
    m_url->setObjectName(QStringLiteral("probeUrl"));
    m_url->setPlaceholderText(Tr::tr("A URL, or paste a request from “Copy as cURL”"));
    m_url->setMaxLength(std::numeric_limits<int>::max());
    m_method->addItems(QStringLiteral("GET HEAD POST PUT PATCH DELETE").split(u' '));
    m_method->setAccessibleName(Tr::tr("Method"));
    m_headers->setPlaceholderText(Tr::tr("Name: value, one on each line. They are never saved."));
    m_records->setToolTip(Tr::tr("Send each line of a file as one body, in turn"));
    m_caFile->setObjectName(QStringLiteral("probeCaFile"));
    m_caFile->setPlaceholderText(
        Tr::tr("Optional: a PEM file to trust, such as for a self-signed server"));
    m_chooseCaFile->setAccessibleName(Tr::tr("Choose the trusted certificates"));
    layOut(go);
    useRecords({});

    connect(m_url, &QLineEdit::returnPressed, this, &ProbeForm::entered);
    connect(m_url, &QLineEdit::textChanged, this, &ProbeForm::followAddress);
    connect(m_body, &QPlainTextEdit::textChanged, this, &ProbeForm::followBody);
    connect(m_method, &QComboBox::currentIndexChanged, this, &ProbeForm::edited);
    connect(m_headers, &QPlainTextEdit::textChanged, this, &ProbeForm::edited);
    connect(m_caFile, &QLineEdit::textChanged, this, &ProbeForm::edited);
    for (const QSpinBox *box : {m_jobs, m_maxLimit, m_maxRequests, m_seconds})
        connect(box, &QSpinBox::valueChanged, this, &ProbeForm::edited);
    connect(m_chooseCaFile, &QPushButton::clicked, this, &ProbeForm::chooseCertificates);
    connect(m_records, &QPushButton::clicked, this, [this] {
        if (m_body->isReadOnly())
            useRecords({});
        else if (const QString path = QFileDialog::getOpenFileName(
                     this, Tr::tr("A file with one body on each line"));
                 !path.isEmpty())
            useRecords(path);
    });
}

void ProbeForm::layOut(QWidget *go)
{
    QHBoxLayout *bounds = probeRow(
        {{m_jobs, 0},
         {plainLabel(Tr::tr("requests.")), 0},
         {probeLabelFor(m_maxLimit, Tr::tr("Probe with at most"), Tr::tr("Highest limit")), 0},
         {m_maxLimit, 0},
         {m_maxRequests, 0},
         {probeLabelFor(m_seconds, Tr::tr("for"), Tr::tr("Longest time")), 0},
         {m_seconds, 0}});
    bounds->addStretch();
    m_maxRequests->setAccessibleName(Tr::tr("Most requests"));
    const std::pair<QLabel *, QHBoxLayout *> rows[] = {
        {probeLabelFor(m_url, Tr::tr("Request")), probeRow({{m_url, 1}, {m_method, 0}, {go, 0}})},
        {probeLabelFor(m_headers, Tr::tr("Headers")),
         probeRow({{m_headers, 1},
                   {probeLabelFor(m_body, Tr::tr("Body")), 0},
                   {m_body, 1},
                   {m_records, 0}})},
        {probeLabelFor(m_caFile, Tr::tr("Certificate")),
         probeRow({{m_caFile, 1}, {m_chooseCaFile, 0}})},
        {probeLabelFor(m_jobs, Tr::tr("Advice for"), Tr::tr("Requests that the advice is for")),
         bounds}};
    auto *grid = new QGridLayout(this);
    grid->setContentsMargins(20, 8, 14, 10);
    for (int row = 0; const auto &[label, controls] : rows) {
        grid->addWidget(label, row, 0);
        grid->addLayout(controls, row++, 1);
    }
    QWidget *before = m_url;
    for (QWidget *next : std::initializer_list<QWidget *>{
             m_method, go, m_headers, m_body, m_records, m_caFile, m_chooseCaFile, m_jobs,
             m_maxLimit, m_maxRequests, m_seconds})
        setTabOrder(std::exchange(before, next), next);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setFocusProxy(m_url);
}

// A command that is being typed is left alone, and `order` says what is wrong with one.
void ProbeForm::followAddress(const QString &text)
{
    const bool isPasted = std::abs(text.size() - std::exchange(m_addressLength, text.size())) > 1;
    try {
        if (isPasted && isCurlCommand(text))
            fillFrom(readCurlCommand(text));
        emit edited();
    } catch (const InputError &) {
        emit edited();
    }
}

void ProbeForm::followBody()
{
    const QByteArray typed = m_body->toPlainText().toUtf8();
    const bool hadBody =
        !std::exchange(m_bodies, typed.isEmpty() ? QByteArrayList() : QByteArrayList{typed})
             .isEmpty();
    if (!hadBody && !typed.isEmpty() && m_method->currentText() == u"GET")
        m_method->setCurrentText(QStringLiteral("POST"));
    emit edited();
}

void ProbeForm::fillFrom(const RequestPlan &plan)
{
    constexpr qsizetype kMaxShown = 100'000;
    const Endpoint &endpoint = plan.endpoint;
    QStringList headers;
    for (const auto &[name, value] : endpoint.headers)
        headers << QString::fromUtf8(name + ": " + value);
    m_url->setText(endpoint.url);
    m_url->setCursorPosition(0);
    m_headers->setPlainText(headers.join(u'\n'));
    if (!m_body->isReadOnly()) {
        m_body->setPlainText(QString::fromUtf8(plan.bodies.value(0).left(kMaxShown)));
        m_bodies = plan.bodies;
    }
    const QString method = QString::fromLatin1(endpoint.method);
    if (m_method->findText(method) < 0)
        m_method->addItem(method.left(21));
    m_method->setCurrentText(method.left(21));
    if (!endpoint.caFile.isEmpty())
        m_caFile->setText(endpoint.caFile);
    m_allowsHttp2 = endpoint.allowsHttp2;
}

void ProbeForm::useRecords(const QString &path)
{
    try {
        const QByteArrayList records = path.isEmpty() ? QByteArrayList() : bodiesInLinesOf(path);
        // The body that was typed comes back when the records go.
        m_body->setPlainText(
            std::exchange(m_typedBody, path.isEmpty() ? QString() : m_body->toPlainText()));
        m_bodies = path.isEmpty() ? m_bodies : records;
    } catch (const InputError &error) {
        emit failed(error.message());
        return;
    }
    m_body->setReadOnly(!path.isEmpty());
    m_records->setText(path.isEmpty() ? Tr::tr("Records…") : Tr::tr("Remove"));
    m_body->setPlaceholderText(path.isEmpty() ? Tr::tr("None. {n} becomes the request's number.")
                                              : Tr::tr("The %1 lines of %2")
                                                    .arg(formatCount(m_bodies.size()),
                                                         printable(QFileInfo(path).fileName())));
    m_maxRequests->setValue(usualMaxRequests({{}, m_bodies}));
    if (m_bodies.size() > 1)
        m_jobs->setValue(static_cast<int>(m_bodies.size()));
    if (!path.isEmpty() && m_method->currentText() == u"GET")
        m_method->setCurrentText(QStringLiteral("POST"));
    emit edited();
}

void ProbeForm::chooseCertificates()
{
    if (const QString path = QFileDialog::getOpenFileName(this); !path.isEmpty())
        m_caFile->setText(path);
}

bool ProbeForm::hasAddress() const
{
    return !m_url->text().trimmed().isEmpty();
}

ProbeOrder ProbeForm::order() const
{
    ProbeOrder order{
        {{m_url->text().trimmed(), m_method->currentText().toLatin1()}, m_bodies},
        {m_maxLimit->value(), m_maxRequests->value(), std::chrono::seconds(m_seconds->value())},
        m_jobs->value()};
    Endpoint &endpoint = order.requests.endpoint;
    endpoint.allowsHttp2 = m_allowsHttp2;
    if (isCurlCommand(m_url->text()))
        order.requests = readCurlCommand(m_url->text());
    for (const QString &line : m_headers->toPlainText().split(u'\n')) {
        if (!line.trimmed().isEmpty())
            endpoint.headers << parseHeader(line);
    }
    if (const QString caFile = m_caFile->text().trimmed(); !caFile.isEmpty())
        endpoint.caFile = caFile;
    checkRequestPlan(order.requests);
    return order;
}

void ProbeForm::setLocked(bool locked)
{
    for (QWidget *control : std::initializer_list<QWidget *>{
             m_url, m_method, m_headers, m_body, m_records, m_jobs, m_maxLimit, m_maxRequests,
             m_seconds, m_caFile, m_chooseCaFile})
        control->setEnabled(!locked);
}

} // namespace qs
