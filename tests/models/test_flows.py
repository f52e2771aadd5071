import pytest
import torch
from torch.testing import assert_close

from syntagma.models import AdditiveCoupling, AffineCoupling, Composition, InvertibleLinear
from syntagma.parallel.cores import cores

FLOWS = {
    "additive": lambda dim, g: AdditiveCoupling.random(dim, 3, g),
    "affine": lambda dim, g: AffineCoupling.random(dim, 3, g),
    "linear": lambda dim, g: InvertibleLinear(torch.randn(dim, dim, generator=g)),
    "composed": lambda dim, g: Composition([FLOWS[x](dim, g) for x in ("affine", "linear")]),
}


@pytest.mark.parametrize("kind", FLOWS)
@pytest.mark.parametrize("dim", [1, 5, 6])
def test_inverse_and_log_determinant(kind, dim, generator):
    flow = FLOWS[kind](dim, generator).double()
    vectors = torch.randn(4, dim, generator=generator, dtype=torch.double)
    latent, log_determinants = flow(vectors)
    assert not torch.allclose(latent, vectors)
    assert_close(flow.inverse(latent), vectors)
    for vector, found in zip(vectors, log_determinants, strict=True):
        jacobian = torch.autograd.functional.jacobian(lambda x: flow(x[None])[0][0], vector)
        assert_close(found, jacobian.slogdet().logabsdet)


@pytest.mark.parametrize("coupling", [AdditiveCoupling, AffineCoupling])
def test_zero_output_layers_are_the_identity(coupling, generator):
    vectors = torch.randn(4, 6, generator=generator)
    latent, log_determinants = coupling.random(6, 4, generator, identity=True)(vectors)
    assert_close((latent, log_determinants), (vectors, torch.zeros(4)))


@pytest.mark.parametrize("layers", [1, 4])
@pytest.mark.parametrize("dim, words", [(1, 3), (7, 1), (7, 600), (12, 70)])
def test_the_kernel_equals_autograd_to_the_second_derivative(layers, dim, words, generator):
    flow = AdditiveCoupling.random(dim, layers, generator)
    vectors = torch.randn(words, dim, generator=generator)

    def derivatives(project):
        latent, parameters = project(flow, vectors)[0], list(flow.parameters())
        loss = latent.square().mean()
        first = torch.autograd.grad(loss, parameters, retain_graph=True)
        slope = torch.autograd.grad(loss, parameters, create_graph=True)[0]
        return latent, first, torch.autograd.grad(slope.square().sum(), parameters)

    with cores(2):
        assert "Compiled" in flow(vectors)[0].grad_fn.name()
        assert_close(derivatives(AdditiveCoupling.forward), derivatives(AffineCoupling.forward))
