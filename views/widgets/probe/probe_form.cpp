#include "probe_form.h"

#include "controls.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace qs {

namespace {

QSpinBox *probeNumberBox(const char *name, int least, int most, int value,
                         const QString &suffix = {})
{
    auto *box = new QSpinBox;
    box->setObjectName(QLatin1String(name));
    box->setRange(least, most);
    box->setValue(value);
    box->setSuffix(suffix);
    box->setMinimumHeight(28);
    ignoreWheel(box);
    return box;
}

QLabel *probeLabelFor(QWidget *control, const QString &text)
{
    control->setAccessibleName(text);
    return plainLabel(text);
}

} // namespace

ProbeForm::ProbeForm(QWidget *go)
    : m_url(new QLineEdit), m_method(new QComboBox),
      m_maxLimit(probeNumberBox("probeMaxLimit", 1, kMaxLiveConnections, ProbeBounds().maxLimit)),
      m_seconds(probeNumberBox("probeSeconds", 1, 3600,
                               static_cast<int>(toSeconds(ProbeBounds().maxTime)), Tr::tr(" s"))),
      m_body(probeNumberBox("probeBody", 0, 1'000'000, 0, Tr::tr(" kB"))),
      m_headers(new QPlainTextEdit)
{
    m_url->setObjectName(QStringLiteral("probeUrl"));
    m_url->setPlaceholderText(Tr::tr("Such as http://localhost:8080/search?q=test"));
    m_method->addItems({QStringLiteral("GET"), QStringLiteral("HEAD"), QStringLiteral("POST"),
                        QStringLiteral("PUT")});
    m_method->setAccessibleName(Tr::tr("Method"));
    m_body->setSpecialValueText(Tr::tr("none"));
    m_headers->setObjectName(QStringLiteral("probeHeaders"));
    m_headers->setPlaceholderText(Tr::tr("Name: value, one on each line. They are never saved."));
    m_headers->setTabChangesFocus(true);
    m_headers->setFixedHeight(46);

    auto *address = new QHBoxLayout;
    address->addWidget(m_url, 1);
    address->addWidget(m_method);
    address->addWidget(go);
    auto *bounds = new QHBoxLayout;
    bounds->addWidget(m_maxLimit);
    for (const auto &[box, text] :
         {std::pair{m_seconds, Tr::tr("For at most")}, {m_body, Tr::tr("Body")}}) {
        bounds->addSpacing(12);
        bounds->addWidget(probeLabelFor(box, text));
        bounds->addWidget(box);
    }
    bounds->addStretch();
    auto *grid = new QGridLayout(this);
    grid->setContentsMargins(20, 8, 14, 10);
    grid->addWidget(probeLabelFor(m_url, Tr::tr("Address")), 0, 0);
    grid->addLayout(address, 0, 1);
    grid->addWidget(probeLabelFor(m_maxLimit, Tr::tr("Highest limit")), 1, 0);
    grid->addLayout(bounds, 1, 1);
    grid->addWidget(probeLabelFor(m_headers, Tr::tr("Headers")), 2, 0);
    grid->addWidget(m_headers, 2, 1);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setFocusProxy(m_url);

    connect(m_url, &QLineEdit::returnPressed, this, &ProbeForm::entered);
    connect(m_url, &QLineEdit::textChanged, this, &ProbeForm::edited);
    connect(m_method, &QComboBox::currentIndexChanged, this, &ProbeForm::edited);
    connect(m_headers, &QPlainTextEdit::textChanged, this, &ProbeForm::edited);
    for (const QSpinBox *box : {m_maxLimit, m_seconds, m_body})
        connect(box, &QSpinBox::valueChanged, this, &ProbeForm::edited);
}

bool ProbeForm::hasAddress() const
{
    return !m_url->text().trimmed().isEmpty();
}

ProbeOrder ProbeForm::order() const
{
    ProbeOrder order;
    order.endpoint.url = m_url->text().trimmed();
    order.endpoint.method = m_method->currentText().toLatin1();
    for (const QString &line : m_headers->toPlainText().split(u'\n')) {
        if (!line.trimmed().isEmpty())
            order.endpoint.headers << parseHeader(line);
    }
    order.bodyBytes = std::int64_t{1000} * m_body->value();
    order.bounds.maxLimit = m_maxLimit->value();
    order.bounds.maxTime = std::chrono::seconds(m_seconds->value());
    checkProbeOrder(order);
    return order;
}

void ProbeForm::setLocked(bool locked)
{
    for (QWidget *control : std::initializer_list<QWidget *>{m_url, m_method, m_maxLimit, m_seconds,
                                                             m_body, m_headers})
        control->setEnabled(!locked);
}

} // namespace qs
