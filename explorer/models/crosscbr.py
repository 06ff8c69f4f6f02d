"""CrossCBR (Ma et al. 2022): a bundle view and an item view, whose scores add up."""

from torch import Tensor

from explorer.data.view import TrainingView
from explorer.models.multi_view import MultiView, MultiViewConfig, View, by_name
from explorer.models.recommender import Triples


class CrossCBR(MultiView[MultiViewConfig]):
    name = "crosscbr"
    title = "CrossCBR"
    summary = "A view of bundles and a view of items, made to agree"
    config_type = MultiViewConfig

    def prepare(self, view: TrainingView) -> None:
        self.bundle_level.connect(view.user_bundles)
        self.user_preference.connect(view.user_items, view.bundles)

    def views(self) -> tuple[View, View]:
        return (
            View(*self.bundle_level(self.users, self.bundles)),
            View(*self.user_preference(self.users, self.items)),
        )

    def encode_catalogue(self) -> dict[str, Tensor]:
        of_bundles, of_items = self.views()
        return of_bundles.beside(of_items)._asdict() | by_name({"bundle": of_bundles, "item": of_items})

    def loss(self, batch: Triples) -> Tensor:
        of_bundles, of_items = self.views()
        loss = batch.ranking_loss(*of_bundles.beside(of_items))
        if weight := self.config.contrast:
            loss = loss + weight * of_items.contrast(of_bundles, batch, self.config.contrast_temperature)
        return loss

    def score_parts(self, user: int) -> dict[str, Tensor]:
        views = {"Bundle view": self.stored_view("bundle"), "Item view": self.stored_view("item")}
        return {name: view.scores(user, view) for name, view in views.items()}
