#include <QCheckBox>
#include <QCoreApplication>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <numeric>

#include "app/document/paths.h"
#include "app/preview/preview.h"
#include "ui/masks_panel/masks_panel.h"
#include "ui/masks_panel/sections.h"
#include "ui/viewport/ink.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

using Order = std::vector<int>;

/// Rows of one height, painted and pressed through callbacks.
class Rows : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Rows)

 public:
  static constexpr int kHeight = 26;

  std::function<void(QPainter&, const QRect&, int row)> paint_row;
  std::function<void(int row)> on_press;
  std::function<void(int row)> on_drag = [](int /*row*/) {};
  std::function<void()> on_release = [] {};

  void show_rows(int count, int marked) {
    setFixedHeight(count * kHeight);
    marked_ = marked;
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int row = 0; row < height() / kHeight; ++row) {
      const QRect box(0, row * kHeight + 1, width(), kHeight - 2);
      painter.setPen(Qt::NoPen);
      painter.setBrush(row == marked_ ? theme::kLine : theme::kWindow);
      painter.drawRoundedRect(box, 4, 4);
      paint_row(painter, box.adjusted(8, 0, -8, 0), row);
    }
  }
  void mousePressEvent(QMouseEvent* event) override {
    if (event->button() == Qt::LeftButton) on_press(row_at(*event));
  }
  void mouseMoveEvent(QMouseEvent* event) override {
    if (event->buttons().testFlag(Qt::LeftButton)) on_drag(row_at(*event));
  }
  void mouseReleaseEvent(QMouseEvent* event) override {
    if (event->button() == Qt::LeftButton) on_release();
  }

 private:
  [[nodiscard]] int row_at(const QMouseEvent& event) const {
    return std::clamp(event.pos().y(), 0, height() - 1) / kHeight;
  }

  int marked_ = -1;
};

QString text_of(const Order& order) {
  QStringList numbers;
  for (const int camera : order) numbers << QString::number(camera);
  return numbers.join(" › ");
}

/// The cameras in their order, to be dragged, over the costs of the orders that have been tried.
class OrderBox : public QObject {
  Q_DECLARE_TR_FUNCTIONS(OrderBox)

 public:
  explicit OrderBox(MasksPanel& panel) : QObject(&panel), panel_(panel), document_(panel.document()) {
    Section* section = panel.add_section(tr("Camera order"), false);
    add_search(section);
    add_cameras(section);
    add_costs(section);
    panel.on_refresh([this](const Project& /*project*/) { show(); });
    connect(&document_, &Document::was_reset, this, [this] {
      tried_.clear();
      assessment_ = {};
    });
    connect(&panel.preview(), &Preview::picture_ready, this, [this](const Picture& picture) {
      rests_ = picture.settled;
      assess();
    });
    connect(&panel.seams(), &LiveSeams::assessed, this, [this](const SeamAssessment& assessment) {
      assessment_ = assessment;
      assessed_ = {document_.snapshot(), document_.time()};
      show();
    });
    costs_->installEventFilter(this);
  }

 protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Show) assess();
    return false;
  }

 private:
  void assess() {
    if (rests_ && costs_->isVisible() && assessed_ != std::pair(document_.snapshot(), document_.time())) {
      panel_.seams().assess(tried_);
    }
  }

  [[nodiscard]] Order order() const {
    const Project& project = document_.project();
    if (!project.seams.settings.order.empty()) return project.seams.settings.order;
    if (assessment_.best_order.size() == project.cameras.size()) return assessment_.best_order;
    Order numbered(project.cameras.size());
    std::iota(numbered.begin(), numbered.end(), 0);
    return numbered;
  }

  void set_order(const Order& order) {
    panel_.seams().edit(tr("Camera Order"), Rework::solve, document_.time(),
                        [&](Project& project) { project.seams.settings.order = order; });
  }

  void show() {
    const Order shown = order();
    const auto place = [](const auto& list, auto found) { return static_cast<int>(found - list.begin()); };
    search_->setChecked(document_.project().seams.settings.order.empty());
    cameras_->show_rows(static_cast<int>(shown.size()), place(shown, std::ranges::find(shown, held_)));
    if (assessment_.best_order.size() != shown.size()) assessment_ = {};
    const std::vector<OrderCost>& orders = assessment_.orders;
    costs_->show_rows(static_cast<int>(orders.size()),
                      place(orders, std::ranges::find(orders, shown, &OrderCost::order)));
    heading_->setText(
        orders.empty()
            ? tr("Pause to see each order's cost.")
            : tr("On this frame your seams cost %1. Each order alone, without Cheapest cut, would cost:")
                  .arg(assessment_.cost, 0, 'f', 2));
    QStringList lines;
    for (const OrderCost& each : orders)
      lines << QString("%1: %2").arg(text_of(each.order)).arg(each.cost, 0, 'f', 2);
    costs_->setAccessibleDescription(lines.join('\n'));
  }

  void add_search(Section* section) {
    search_->setObjectName(search_->text());
    search_->setFocusPolicy(Qt::TabFocus);
    connect(search_, &QCheckBox::clicked, this, [this](bool on) { set_order(on ? Order() : order()); });
    section->add(search_);
  }

  void add_cameras(Section* section) {
    cameras_->setObjectName(tr("Order"));
    cameras_->setToolTip(
        theme::tooltip(tr("Drag to change the order. The first camera takes all that it sees well, and each "
                          "later one what is left.")));
    cameras_->setCursor(Qt::SizeVerCursor);
    cameras_->paint_row = [this](QPainter& painter, const QRect& box, int row) {
      const Order shown = order();
      if (row >= std::ssize(shown)) return;
      const Project& project = document_.project();
      const QString file =
          to_text(project.sources[project.cameras[shown[row]].source].files.front().filename());
      const QRect text = box.adjusted(28, 0, -22, 0);
      painter.setPen(theme::kText);
      painter.drawText(text, Qt::AlignVCenter | Qt::TextSingleLine,
                       painter.fontMetrics().elidedText(file, Qt::ElideMiddle, text.width()));
      painter.setPen(theme::kFaint);
      for (const double y : {-2.5, 0.5, 3.5}) {
        painter.drawLine(QLineF(box.right() - 12, box.center().y() + y, box.right(), box.center().y() + y));
      }
      painter.save();
      QFont small = painter.font();
      small.setPointSizeF(0.8 * small.pointSizeF());
      painter.setFont(small);
      draw_badge(painter, QRectF(box).center() - QPointF(box.width() / 2.0 - 9, 0), shown[row], true);
      painter.restore();
    };
    cameras_->on_press = [this](int row) {
      remember();
      held_ = order().at(row);
      document_.begin_gesture();
      show();
    };
    cameras_->on_drag = [this](int row) {
      Order moved = order();
      if (!document_.in_gesture() || moved.at(row) == held_ || std::erase(moved, held_) == 0) return;
      moved.insert(moved.begin() + row, held_);
      set_order(moved);
    };
    cameras_->on_release = [this] {
      held_ = -1;
      document_.end_gesture();
      show();
    };
    section->add(cameras_);
  }

  void add_costs(Section* section) {
    costs_->setObjectName(tr("Order costs"));
    costs_->setToolTip(theme::tooltip(tr("Click an order to use it. A lower cost hides the seams better.")));
    costs_->setCursor(Qt::PointingHandCursor);
    costs_->paint_row = [this](QPainter& painter, const QRect& box, int row) {
      const OrderCost& each = assessment_.orders.at(row);
      const QString cost =
          (each.order == assessment_.best_order ? tr("best  ·  ") : "") + QString::number(each.cost, 'f', 2);
      const int room = box.width() - painter.fontMetrics().horizontalAdvance(cost) - 12;
      painter.setPen(theme::kText);
      painter.drawText(box, Qt::AlignVCenter,
                       painter.fontMetrics().elidedText(text_of(each.order), Qt::ElideRight, room));
      painter.setPen(theme::kDim);
      painter.drawText(box, Qt::AlignVCenter | Qt::AlignRight, cost);
    };
    costs_->on_press = [this](int row) {
      remember();
      set_order(Order(assessment_.orders.at(row).order));
    };
    section->add(heading_);
    section->add(costs_);
  }

  /// So that the order that is being left stays in the list.
  void remember() {
    constexpr std::size_t kRemembered = 4;
    std::erase(tried_, order());
    tried_.push_back(order());
    if (tried_.size() > kRemembered) tried_.erase(tried_.begin());
  }

  MasksPanel& panel_;
  Document& document_;
  QCheckBox* search_ = new QCheckBox(tr("Search for the best order"));
  Rows* cameras_ = new Rows;
  QLabel* heading_ = theme::paragraph();
  Rows* costs_ = new Rows;
  int held_ = -1;
  std::vector<Order> tried_;
  SeamAssessment assessment_;
  std::pair<Document::Snapshot, Rational> assessed_;
  bool rests_ = false;
};

}  // namespace

void add_order_section(MasksPanel& panel) {
  new OrderBox(panel);
}

}  // namespace seamline
